from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_pictures import picture, report_page, table, table_box
from tablegraph.preprocess import orientation
from tablegraph.preprocess.deskew import deskew, deskew_by_words
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import centres, hull, map_boxes


def rotation(degrees):
    return np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, 0, 1]])


def squareness_error(matrix, box):
    """How far, in pixels, the box's sides are from level and upright once it has been through the matrix."""
    (a, b, c, d) = cv2.perspectiveTransform(box[np.array([[[0, 1], [2, 1], [2, 3], [0, 3]]])], matrix)[0]
    return max(abs(a[1] - b[1]), abs(c[1] - d[1]), abs(a[0] - d[0]), abs(b[0] - c[0]))


@pytest.mark.parametrize("degrees", [-10, -2, 0.8, 6])
def test_tilt_is_undone(degrees):
    tilted = View(picture(report_page())).warped(rotation(degrees))
    view = orientation.by_ink(View(tilted.image))
    assert squareness_error(view.matrix @ tilted.matrix, 2.0 * np.array(table_box(100, 200))) < 2


@pytest.mark.parametrize("corners", [[(60, 0), (-60, 0), (0, 0), (0, 0)], [(30, 70), (-10, 0), (0, 0), (-20, -60)]])
def test_perspective_is_undone(corners):
    square = np.float32([(0, 0), (1224, 0), (1224, 1584), (0, 1584)])
    matrix = cv2.getPerspectiveTransform(square, square + np.float32(corners))
    photo = View(picture(report_page() + table(100, 560, rules="none"))).warped(matrix)
    box = 2.0 * np.array([100, 200, 460, 668])
    view = orientation.by_ink(View(photo.image))
    assert squareness_error(view.matrix @ photo.matrix, box) < 6 < 20 < squareness_error(photo.matrix, box)


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_sideways_page_is_turned_without_resampling(quarters):
    page = picture(report_page())
    image = orientation.by_ink(View(np.rot90(page, quarters).copy())).image
    assert np.array_equal(image, page) or np.array_equal(image[::-1, ::-1], page)


@settings(max_examples=25)
@given(st.integers(0, 3), st.floats(-10, 10), st.integers(5, 60), st.integers(5, 40))
def test_a_view_knows_where_its_pixels_came_from(quarters, degrees, x, y):
    image = np.full((70, 100), 255, np.uint8)
    image[y : y + 10, x : x + 30] = 0
    view = View(image).turned(quarters).warped(rotation(degrees)).cropped(np.array([2, 3, 500, 500]))
    rows, columns = np.nonzero(view.image < 128)
    ink = hull(np.column_stack([columns, rows, columns + 1, rows + 1]).astype(float))
    assert centres(view.to_input(ink[None]))[0] == pytest.approx((x + 15, y + 5), abs=1)


@pytest.mark.parametrize("degrees", [-8, 0, 3, 90])
def test_a_tilted_word_box_shrinks_back_to_the_word(degrees):
    word = np.array([[40.0, 20, 140, 32]])
    view = View(np.zeros((1, 1), np.uint8), rotation(-degrees))
    assert view.from_input(map_boxes(word, rotation(degrees))) == pytest.approx(word)


def lattice(rows, columns, width, height):
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.stack([column * width, row * height, column * width + 30, row * height + 11], axis=1).astype(float)


@settings(max_examples=40)
@given(st.integers(2, 120), st.integers(2_000, 40_000), st.integers(40, 200), st.integers(14, 30))
def test_a_large_regular_table_is_not_taken_for_a_tilted_one(columns, words, width, height):
    boxes = lattice(words // columns, columns, width, height)
    view = View(np.zeros((1, 1), np.uint8))
    view.components = SimpleNamespace(letters=boxes, phrases=boxes, unit=11)
    assert deskew_by_words(view, boxes) is view
    assert deskew(view) is view


def test_a_large_table_that_is_tilted_is_deskewed():
    tilted = map_boxes(lattice(200, 12, 70, 21), rotation(6))
    matrix = deskew_by_words(View(np.zeros((9, 9), np.uint8)), tilted).matrix
    assert (matrix @ rotation(6))[:2, :2] == pytest.approx(np.eye(2), abs=0.005)


def test_small_print_is_seen_in_a_huge_image():
    tile = np.full((21, 70), 255, np.uint8)
    cv2.putText(tile, "208.5", (4, 15), cv2.FONT_HERSHEY_SIMPLEX, 0.45, 0, 1, cv2.LINE_AA)
    assert 7 <= View(np.tile(tile, (1500, 20))).components.unit <= 12
