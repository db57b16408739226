"""What the small recogniser is given."""

import cv2
import numpy as np
import pytest

from tablegraph.ocr.crops import ROWS, cut_line, frame_places
from tablegraph.ocr.small import SmallRecogniser


def bar(unit, paper=255, ink=0):
    image = np.full((6 * unit, 9 * unit), paper, np.uint8)
    image[2 * unit : 3 * unit, 3 * unit : 4 * unit] = ink
    return image, (3 * unit, 2 * unit, 4 * unit, 3 * unit)


@pytest.mark.parametrize("unit", [5, 12, 47])
@pytest.mark.parametrize(("paper", "ink"), [(255, 0), (200, 120), (30, 240)])
def test_a_crop_is_the_same_at_any_size_and_in_any_shades(unit, paper, ink):
    image, box = bar(unit, paper, ink)
    image[:, 3 * unit + unit // 4 : 4 * unit - unit // 4] = paper
    crop = cut_line(image, box, unit)
    columns = crop.reshape(-1, ROWS)
    assert len(crop) == len(frame_places(box, unit)) == 7
    assert columns.min() == pytest.approx(0) and columns.max() == pytest.approx(1)
    assert np.flatnonzero(columns.max(axis=0) > 0.5).tolist() == list(range(6, 18))


def test_beyond_the_image_is_paper():
    image, box = bar(12, paper=180)
    image[:, 40:45] = 180
    assert np.allclose(cut_line(image[24:, 36:], (0, 0, 12, 12), 12), cut_line(image, box, 12), atol=0.01)


def test_a_line_reads_the_same_whatever_shares_its_strip():
    image = cv2.putText(np.full((40, 200), 255, np.uint8), "31.5 tons", (5, 28), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0,))
    line, other, recogniser = ((5, 10, 60, 30), 17, 1), ((60, 10, 130, 30), 17, 1), SmallRecogniser(None, 1)
    alone, among = recogniser.read(image, [line])[0], recogniser.read(image, [other, line, other])[1]
    assert [frame[0][2] for frame in alone.options] == pytest.approx([frame[0][2] for frame in among.options], abs=1e-4)
