from copy import deepcopy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_pictures import ROWS, texts
from tablegraph.postprocess.joining import join_tables
from tablegraph_data.table import Cell, Table, Word

HEADER, BODY = ROWS[0], ROWS[1:]


def part(rows, page=1, header_rows=1, width=90, caption=None):
    cells = [
        Cell(row, col, text=value, header=row < header_rows, box=(width * col, row, width * (col + 1), row + 1))
        for row, values in enumerate(rows)
        for col, value in enumerate(values)
    ]
    words = [Word(cell.text, cell.box, index) for index, cell in enumerate(cells) if cell.text]
    return Table(cells, words, page, (0, 0, width * len(rows[0]), len(rows)), caption)


@settings(max_examples=40)
@given(st.sets(st.integers(1, len(BODY) - 1)), st.booleans(), st.booleans())
def test_a_table_cut_anywhere_is_joined_again(cuts, repeats_header, takes_first_row_for_header):
    edges = [0, *sorted(cuts), len(BODY)]
    parts = []
    for page, (start, stop) in enumerate(zip(edges, edges[1:], strict=False), 1):
        has_header = page == 1 or repeats_header
        parts.append(part([HEADER] * has_header + BODY[start:stop], page, has_header or takes_first_row_for_header))
    before = deepcopy(parts)
    (joined,) = join_tables(parts)
    assert texts(joined) == ROWS
    assert [cell.header for cell in joined.cells] == [cell.row == 0 for cell in joined.cells]
    assert parts == before


def test_a_header_that_ocr_misread_is_still_dropped():
    (joined,) = join_tables([part(ROWS[:3]), part([["Region", "lncome", "Spending", "Staff"], *ROWS[3:]], 2)])
    assert texts(joined) == ROWS


def test_an_equal_first_row_of_data_is_kept():
    (joined,) = join_tables([part(ROWS[:3]), part(ROWS[:3], 2)])
    assert texts(joined) == ROWS[:3] + ROWS[1:3]


@pytest.mark.parametrize(
    "second",
    [
        part(ROWS[:4], page=1),
        part(ROWS[:4], page=3),
        part([row[:3] for row in ROWS[:4]], page=2),
        part([["Region", "Outcome", "Spending", "Staff"], *BODY[:3]], page=2),
        part([["Office", "Rent", "Heating", "Rooms"], *BODY[:3]], page=2, header_rows=0),
        part(ROWS[:4], page=2, caption="Table 2. Exports"),
        part([["Office", "Rent", "Heating", "Rooms"], *BODY[:3]], page=2),
        part(BODY, page=2, header_rows=0, width=40),
        part(ROWS, page=2),
    ],
    ids=[
        "same page",
        "a page between",
        "fewer columns",
        "a header that differs by a word",
        "an unmarked header",
        "a caption",
        "another header",
        "other widths",
        "the same rows",
    ],
)
def test_other_tables_stay_apart(second):
    assert join_tables([part(ROWS), second]) == [part(ROWS), second]


def test_headers_that_differ_by_a_year_stay_apart():
    first, second = (
        part([["Region", f"Income {year}", "Spending", "Staff"], *BODY[:3]], year) for year in (2023, 2024)
    )
    assert len(join_tables([first, second])) == 2


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("Imports", "Exports", 2),
        ("Table 1. Trade", "Table 2. Trade", 2),
        ("Table 1. Trade", "Table 2 (continued)", 2),
        ("Table 1. Trade", "Table 1 (continued)", 1),
        ("Trade, page 1 of 2", "Trade, page 2 of 2", 1),
        ("Table 1. Trade", None, 1),
    ],
)
def test_captions_tell_tables_apart(first, second, count):
    assert len(join_tables([part(ROWS[:3], caption=first), part([HEADER, *ROWS[3:]], 2, caption=second)])) == count


def test_a_title_on_the_first_page_and_a_notice_on_the_second():
    title, notice = ["Regions", "", "", ""], ["(continued)", "", "", ""]
    (joined,) = join_tables([part([title, *ROWS[:3]], header_rows=2), part([notice, HEADER, *ROWS[3:]], 2, 2)])
    assert texts(joined) == [title, *ROWS]


def without_column(table, column):
    cells = [replace(cell, col=cell.col - (cell.col > column)) for cell in table.cells if cell.col != column]
    return replace(table, cells=cells, words=[Word(cell.text, cell.box, index) for index, cell in enumerate(cells)])


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("lacking", [0, 1])
def test_a_column_may_be_empty_on_one_page(column, lacking):
    parts = [part(BODY[:2], 1, 0), part(BODY[2:4], 2, 0), part(BODY[4:], 3, 0)]
    parts[lacking] = without_column(parts[lacking], column)
    expected = deepcopy(BODY)
    expected[2 * lacking][column] = expected[2 * lacking + 1][column] = ""
    (joined,) = join_tables(parts)
    assert texts(joined) == expected
    assert all(joined.cells[word.cell].text == word.text for word in joined.words)


@pytest.mark.parametrize(
    ("upper", "lower", "whole"),
    [
        (["Islands and", "12", "9", "3"], ["coasts", "", "", ""], ["Islands and coasts", "12", "9", "3"]),
        (["Islands and", "", "", ""], ["coasts", "12", "9", "3"], ["Islands and coasts", "12", "9", "3"]),
        (["Islands", "12", "9", "Not"], ["", "", "", "Known"], ["Islands", "12", "9", "Not Known"]),
        (["Islands", "12", "9", "3"], ["Abroad", "", "", ""], None),
        (["Islands", "12", "9", "3"], ["", "7", "", ""], None),
    ],
    ids=["values above", "values below", "a later column", "a section's title", "another figure"],
)
def test_a_row_split_over_two_pages_is_one_row(upper, lower, whole):
    (joined,) = join_tables([part([*ROWS[:3], upper]), part([HEADER, lower, *ROWS[3:]], 2)])
    assert texts(joined) == [*ROWS[:3], *([whole] if whole else [upper, lower]), *ROWS[3:]]


def test_cells_and_words_keep_their_page_and_box():
    second = part([HEADER, *ROWS[3:]], 2)
    (joined,) = join_tables([part(ROWS[:3]), second])
    assert [cell.page for cell in joined.cells] == [word.page for word in joined.words] == [None] * 12 + [2] * 12
    assert [cell.box for cell in joined.cells[12:]] == [cell.box for cell in second.cells[4:]]
    assert [joined.cells[word.cell].text for word in joined.words] == sum(ROWS, [])


def test_a_split_row_is_joined_where_a_label_leaves_its_empty_cells_out():
    first = part([["Item", "Text", "Sum"], ["1", "Bolts", "5"], ["2", "Nuts", "6"], ["3", "Washers of", ""]])
    del first.cells[-1]
    (joined,) = join_tables([first, part([["Item", "Text", "Sum"], ["", "steel", "7"], ["4", "Pins", "8"]], 2)])
    assert texts(joined)[3:] == [["3", "Washers of steel", "7"], ["4", "Pins", "8"]]


def test_a_header_with_an_empty_corner_is_no_rest_of_a_row_of_figures():
    parts = [part(ROWS[:3]), part([["", "Rent", "Heating", "Rooms"], *BODY[2:]], 2)]
    assert join_tables(parts) == parts
