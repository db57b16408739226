from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_pictures import ROWS, cropped_table, line, paragraph, picture, report_page, table, table_box, text
from tablegraph.detection.finding import find_tables
from tablegraph.preprocess import orientation
from tablegraph.preprocess.deskew import deskew, deskew_by_words
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import centred_in, centres, hull, map_boxes

RULES = ["grid", "across", "none"]
TWO_COLUMNS = paragraph(50, 90, 45, 56) + paragraph(320, 90, 45, 56)


def rotation(degrees):
    return np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, 0, 1]])


def assert_finds(content, *boxes):
    """Each region holds exactly the text of its table."""
    view = View(picture(content))
    regions, phrases = find_tables(view), view.components.phrases
    assert len(regions) == len(boxes)
    for region, box in zip(regions, boxes, strict=True):
        assert (centred_in(phrases, region) == centred_in(phrases, 2 * np.array(box))).all()


@pytest.mark.parametrize("rules", RULES)
def test_caption_note_and_paragraphs_stay_out(rules):
    assert_finds(report_page(rules), table_box(100, 200))


def test_tables_come_from_the_top_down():
    content = table(100, 400, rules="grid") + paragraph(72, 260, 8) + table(120, 100, rules="none")
    assert_finds(content, table_box(120, 100), table_box(100, 400))


def test_a_table_beside_a_column_of_text():
    rows = [row[:3] for row in ROWS]
    assert_finds(paragraph(50, 90, 40, 50) + table(310, 200, rows, "none"), table_box(310, 200, rows))


@pytest.mark.parametrize("rules", ["grid", "across"])
def test_tables_side_by_side_stay_apart(rules):
    rows = [row[:2] for row in ROWS]
    content = paragraph(72, 90, 6) + table(90, 200, rows, rules) + table(320, 200, rows, rules)
    assert_finds(content, table_box(90, 200, rows), table_box(320, 200, rows))


def test_tight_columns_between_rules():
    cells = [text(100 + 25 * column, 213 + 14 * row, f"{28 + row}.{column}") for row in range(5) for column in range(5)]
    rules = [line(98, y, 222, y) for y in (202, 216, 273)]
    assert_finds(paragraph(72, 90, 6) + b"".join(cells + rules), (98, 202, 222, 273))


def test_two_columns_of_prose_under_a_ruled_header():
    header = text(100, 210, "Term") + text(200, 210, "Meaning") + line(96, 215, 500, 215)
    body = [text(100, 228 + 30 * n, row[0]) + paragraph(200, 228 + 30 * n, 2, 62) for n, row in enumerate(ROWS)]
    assert_finds(paragraph(72, 90, 6) + header + b"".join(body), (96, 200, 510, 396))


def lines_without_axis():
    parts = []
    for step in range(6):
        y, x = 400 - 30 * step, 140 + 56 * step
        parts += [line(120, y, 480, y), text(98, y + 3.5, str(100 + 20 * step)), text(x, 414, str(2001 + step))]
        parts += [text(x, 268 + 30 * series, f"{187 - 20 * series}.{step}") for series in range(4)]
    return paragraph(72, 90, 6) + b"".join(parts)


def bar_chart():
    parts = [line(120, 200, 120, 400), line(120, 400, 480, 400), line(120, 200, 480, 200), line(480, 200, 480, 400)]
    for step in range(6):
        y, x = 400 - 40 * step, 140 + 56 * step
        parts += [line(116, y, 480, y), text(96, y + 3, str(100 + 20 * step)), text(x, 414, str(2001 + step))]
        parts += [f"{x} 392 24 {30 + 25 * step} re f\n".encode(), text(x + 2, 364 - 25 * step, f"{115 + 12 * step}")]
    return paragraph(72, 90, 6) + b"".join(parts)


def numbered_list():
    return b"".join(text(72, 100 + 30 * n, f"{n + 1}.") + paragraph(100, 100 + 30 * n, 2, 80) for n in range(9))


@pytest.mark.parametrize(
    "content",
    [b"", paragraph(72, 90, 40), TWO_COLUMNS, bar_chart(), lines_without_axis(), numbered_list()],
    ids=["blank", "prose", "two columns", "bars", "grid lines", "list"],
)
def test_no_table(content):
    assert_finds(content)


def test_a_blank_scan_with_specks_has_no_table():
    image = np.full((1600, 1200), 255, np.uint8)
    for x, y, radius in np.random.default_rng(0).integers((0, 0, 1), (1200, 1600, 5), (60, 3)).tolist():
        cv2.circle(image, (x, y), radius, 0, cv2.FILLED)
    assert not len(find_tables(View(image)))


def test_a_cropped_paragraph_is_no_table():
    assert not len(find_tables(View(picture(paragraph(72, 90, 8))[150:390, 130:1100].copy())))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("margin", [0, 100])
def test_a_cropped_table_is_whole_and_untouched(rules, margin):
    view = View(np.pad(cropped_table(rules), margin, constant_values=255))
    assert orientation.by_ink(view) is view
    assert find_tables(view).tolist() == [view.bounds.tolist()]


def test_a_crop_whose_margins_give_it_the_shape_of_a_page_keeps_its_loose_rows():
    content = text(106, 180, "In thousands") + table(100, 200, rules="across") + text(106, 330, "Unaudited")
    view = View(picture(content)[100:900, 0:1200].copy())
    (region,) = find_tables(view)
    assert centred_in(view.components.phrases, region).all()


def test_two_columns_of_text_without_margins_are_searched():
    rows = [row[:2] for row in ROWS]
    content = (
        paragraph(50, 90, 30, 56) + paragraph(320, 90, 10, 56) + table(330, 260, rows) + paragraph(320, 400, 6, 56)
    )
    view = View(picture(content)[150:960, 90:1180].copy())
    (region,) = find_tables(view)
    assert centred_in(view.components.phrases, region).sum() == np.size(rows)


def test_light_on_dark():
    view = View(255 - picture(report_page("across")))
    (region,) = find_tables(view)
    assert centred_in(view.components.phrases, region).sum() == np.size(ROWS)


def squareness_error(matrix, box):
    """How far, in pixels, the box's sides are from level and upright once it has been through the matrix."""
    (a, b, c, d) = cv2.perspectiveTransform(box[np.array([[[0, 1], [2, 1], [2, 3], [0, 3]]])], matrix)[0]
    return max(abs(a[1] - b[1]), abs(c[1] - d[1]), abs(a[0] - d[0]), abs(b[0] - c[0]))


@pytest.mark.parametrize("degrees", [-10, -2, 0.8, 6])
def test_tilt_is_undone(degrees):
    tilted = View(picture(report_page())).warped(rotation(degrees))
    view = orientation.by_ink(View(tilted.image))
    assert squareness_error(view.matrix @ tilted.matrix, 2.0 * np.array(table_box(100, 200))) < 2
    assert len(find_tables(view)) == 1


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


@settings(max_examples=25, deadline=None, derandomize=True)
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


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 150), st.integers(1, 300), st.integers(1, 9), st.floats(0, 1), st.integers(0, 99))
def test_any_pixels_give_regions_that_can_be_cropped(height, width, grain, darkness, seed):
    specks = np.random.default_rng(seed).random((height // grain + 1, width // grain + 1)) > darkness
    image = np.kron(255 * specks, np.ones((grain, grain)))[:height, :width].astype(np.uint8)
    view = orientation.by_ink(View(image))
    assert all(view.cropped(region).image.size for region in find_tables(view))


def lattice(rows, columns, width, height):
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.stack([column * width, row * height, column * width + 30, row * height + 11], axis=1).astype(float)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 120), st.integers(2_000, 40_000), st.integers(40, 200), st.integers(14, 30))
def test_a_large_regular_table_is_not_taken_for_a_tilted_one(columns, words, width, height):
    boxes = lattice(words // columns, columns, width, height)
    view = View(np.zeros((1, 1), np.uint8))
    view.components = SimpleNamespace(letters=boxes, phrases=boxes, unit=11)
    assert deskew_by_words(view, boxes) is view
    assert deskew(view) is view


def test_a_large_table_that_is_tilted_is_levelled():
    tilted = map_boxes(lattice(200, 12, 70, 21), rotation(6))
    matrix = deskew_by_words(View(np.zeros((9, 9), np.uint8)), tilted).matrix
    assert (matrix @ rotation(6))[:2, :2] == pytest.approx(np.eye(2), abs=0.005)


def test_small_print_is_seen_in_a_huge_image():
    tile = np.full((21, 70), 255, np.uint8)
    cv2.putText(tile, "208.5", (4, 15), cv2.FONT_HERSHEY_SIMPLEX, 0.45, 0, 1, cv2.LINE_AA)
    assert 7 <= View(np.tile(tile, (1500, 20))).components.unit <= 12
