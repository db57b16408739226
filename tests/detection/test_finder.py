import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_pictures import ROWS, cropped_table, line, paragraph, picture, report_page, table, table_box, text
from tablegraph.detection.finder import WINDOW_PHRASES, TableFinder, _windows
from tablegraph.hints import MIN_CONFIDENCE
from tablegraph.preprocess import orientation
from tablegraph.preprocess.view import View
from tablegraph_data.generator.pages.generate import PageGenerator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.geometry import centred_in

RULES = ["grid", "across", "none"]
TWO_COLUMNS = paragraph(50, 90, 45, 56) + paragraph(320, 90, 45, 56)
FINDER = TableFinder()


def find_tables(view):
    return np.array([region.box for region in FINDER.detect(view) if region.confidence >= MIN_CONFIDENCE])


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


@pytest.mark.xfail(strict=True, reason="each row is one phrase, and the finder has seen too few such tables")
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
    [b"", paragraph(72, 90, 40), TWO_COLUMNS, bar_chart(), numbered_list()],
    ids=["blank", "prose", "two columns", "bars", "list"],
)
def test_no_table(content):
    assert_finds(content)


@pytest.mark.xfail(strict=True, reason="its labels stand in rows and columns between rules, as a table's do")
def test_a_chart_of_data_labels_on_grid_lines_is_no_table():
    assert_finds(lines_without_axis())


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


def test_a_cut_out_list_with_no_header_is_a_table():
    lines = [("Patents and trade marks", "2,370"), ("Other assets", "88"), ("Goodwill", "7,546")]
    content = b"".join(
        text(100, 210 + 13 * n, a + " ." * 30) + text(400, 210 + 13 * n, b) for n, (a, b) in enumerate(lines)
    )
    view = View(picture(content)[395:485, 190:870].copy())
    assert find_tables(view).tolist() == [view.bounds.tolist()]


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


@settings(max_examples=30)
@given(st.integers(1, 150), st.integers(1, 300), st.integers(1, 9), st.floats(0, 1), st.integers(0, 99))
def test_any_pixels_give_regions_that_can_be_cropped(height, width, grain, darkness, seed):
    specks = np.random.default_rng(seed).random((height // grain + 1, width // grain + 1)) > darkness
    image = np.kron(255 * specks, np.ones((grain, grain)))[:height, :width].astype(np.uint8)
    view = orientation.by_ink(View(image))
    assert all(view.cropped(region).image.size for region in find_tables(view))


def test_most_captions_of_fresh_papers_are_marked():
    generator, is_marked = PageGenerator(GeneratorConfig(pages={"kinds": {"paper": 1}})), []
    for page in map(generator.generate, range(25)):
        found = np.array([region.caption for region in FINDER.detect(View(page.image)) if region.caption])
        captions = [np.array(table.caption_box) for table in page.tables if table.caption_box]
        is_marked += [centred_in(found.reshape(-1, 4), caption).any() for caption in captions]
    assert len(is_marked) > 15
    assert np.mean(is_marked) > 0.5


def test_a_table_of_many_windows_comes_out_whole():
    row = picture(table(100, 200, ROWS[1:2], "none"))[400:436, 192:928]
    view = View(np.vstack([cropped_table("none")[:50], *[row] * 600]))
    assert len(view.components.phrases) > 5 * WINDOW_PHRASES
    assert find_tables(view).tolist() == [view.bounds.tolist()]


@given(st.integers(2, 5000))
def test_every_phrase_is_judged_in_a_window_with_context(count):
    judged_in = {}
    for window, first_kept in _windows(count):
        assert window.stop - window.start <= WINDOW_PHRASES
        judged_in |= dict.fromkeys(range(first_kept, window.stop), window)
    assert sorted(judged_in) == list(range(count))
    assert all(w.start <= max(index - 40, 0) and w.stop >= min(index + 40, count) for index, w in judged_in.items())
