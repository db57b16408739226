"""The quick array operations against plain loops and OpenCV's own statistics."""

import cv2
import numpy as np
import pytest

from tablegraph.arrays import ragged_range
from tablegraph.blobs import Blobs, labels_at, paint

SHAPES = [(1, 1), (1, 17), (17, 1), (23, 40)]


def random_mask(shape, ink_share, seed):
    random = np.random.default_rng(seed)
    mask = random.random(shape) < ink_share
    mask[random.random(shape[0]) < 0.4 * (ink_share < 1)] = False  # as between lines of print
    return mask


@pytest.fixture(params=[(shape, share) for shape in SHAPES for share in (0, 0.15, 0.5, 1)], ids=str)
def masks(request):
    return [random_mask(*request.param, seed) for seed in range(5)]


@pytest.mark.parametrize("ink", [np.True_, np.uint8(1), np.uint8(255)], ids=repr)
def test_blobs_have_opencvs_boxes_and_areas(masks, ink):
    for mask in masks:
        blobs = Blobs(mask * ink)
        count, labels, statistics, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        x, y, width, height, area = statistics[1:].T
        assert len(blobs) == count - 1
        assert np.array_equal(blobs.labels, labels)
        assert np.array_equal(blobs.boxes, np.stack([x, y, x + width, y + height], axis=1))
        assert np.array_equal([blobs.width, blobs.height, blobs.area], [width, height, area])


def test_a_part_of_a_larger_mask_is_measured_like_a_copy():
    part = random_mask((30, 50), 0.3, seed=0)[3:-2, 5:-7]
    for view in (part, part.T, part[::-1]):
        assert np.array_equal(Blobs(view).boxes, Blobs(view.copy()).boxes)


def test_blobs_know_their_pixels(masks):
    random = np.random.default_rng(0)
    for mask in masks:
        blobs, image = Blobs(mask), random.integers(0, 256, mask.shape, np.uint8)
        pixels, chosen = [blobs.labels == index + 1 for index in range(len(blobs))], random.random(len(blobs)) < 0.5
        assert np.array_equal(blobs.mask(chosen), np.isin(blobs.labels, np.flatnonzero(chosen) + 1))
        assert blobs.overlap(image > 99).tolist() == [(image[own] > 99).sum() for own in pixels]
        assert blobs.peak(image).tolist() == [image[own].max() for own in pixels]
        assert [own[blobs.window(index)].sum() for index, own in enumerate(pixels)] == blobs.area.tolist()


@pytest.mark.parametrize("count", [0, 1, 6])
@pytest.mark.parametrize("shape", SHAPES)
def test_painting_fills_what_lies_in_a_box_and_on_the_canvas(shape, count):
    """The boxes are small and large, empty and inverted, and partly or wholly outside."""
    random, (y, x) = np.random.default_rng(0), np.indices(shape)
    for _ in range(50):
        corners = random.integers(-8, np.add(shape[::-1], 4), (count, 2))
        boxes = np.hstack([corners, corners + random.integers(-2, 30, (count, 2))]).astype(np.int32)
        expected = np.zeros(shape, bool)
        for x0, y0, x1, y1 in boxes:
            expected |= (x0 <= x) & (x < x1) & (y0 <= y) & (y < y1)
        assert np.array_equal(paint(shape, boxes), expected)


@pytest.mark.parametrize("count", [0, 1, 25])
def test_points_share_a_label_where_the_mask_connects_them(masks, count):
    random = np.random.default_rng(0)
    for mask in masks:
        y, x = random.integers(0, mask.shape, (count, 2)).T
        labels = labels_at(mask.astype(np.uint8), y, x)
        mask[y, x] = True
        expected = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1][y, x]
        assert (labels > 0).all()
        assert np.array_equal(labels[:, None] == labels, expected[:, None] == expected)


@pytest.mark.parametrize("dtype", [np.int32, np.intp])
@pytest.mark.parametrize("count", [0, 1, 40])
def test_ragged_ranges_follow_one_another(count, dtype):
    starts, counts = np.random.default_rng(0).integers((-9, 0), (99, 4), (count, 2)).astype(dtype).T
    expected = [number for start, length in zip(starts, counts, strict=True) for number in range(start, start + length)]
    found = ragged_range(starts, counts)
    assert (found.tolist(), found.dtype) == (expected, np.intp)
