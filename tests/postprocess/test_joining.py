from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_pictures import ROWS, texts
from tablegraph.postprocess.captions import words_of_parts
from tablegraph.postprocess.joining import join_tables
from tablegraph_data.table import Cell, Table, Word

HEADER, BODY = ROWS[0], ROWS[1:]


def part(rows, page=1, header_rows=1, width=90):
    cells = [
        Cell(row, col, text=value, header=row < header_rows, box=(width * col, row, width * (col + 1), row + 1))
        for row, values in enumerate(rows)
        for col, value in enumerate(values)
    ]
    words = [Word(cell.text, cell.box, index) for index, cell in enumerate(cells) if cell.text]
    return Table(cells, words, page, (0, 0, width * len(rows[0]), len(rows)))


@settings(max_examples=40, deadline=None, derandomize=True)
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
        part([["Office", "Rent", "Heating", "Rooms"], *BODY[:3]], page=2),
        part(BODY, page=2, header_rows=0, width=40),
        part(ROWS, page=2),
    ],
    ids=["same page", "a page between", "fewer columns", "another header", "other widths", "the same rows"],
)
def test_other_tables_stay_apart(second):
    assert join_tables([part(ROWS), second]) == [part(ROWS), second]


def test_headers_that_differ_by_a_year_stay_apart():
    first, second = (
        part([["Region", f"Income {year}", "Spending", "Staff"], *BODY[:3]], year) for year in (2023, 2024)
    )
    assert len(join_tables([first, second])) == 2


def parts_as_text(rows):
    return [[word.text for word in words] for words in words_of_parts(part(rows))]


def test_a_caption_and_a_note_inside_the_frame_are_taken_off():
    rows = [["Table 2: Regions", "", "", ""], *ROWS, ["Source: the accounts", "", "", ""], ["of 2020", "", "", ""]]
    assert parts_as_text(rows) == [sum(ROWS, [])]


@pytest.mark.parametrize(
    "rows", [[["Table 1", "4"], ["Table 2", "9"], ["Table 3", "12"]], [*ROWS, ["Notes: issued", "1", "2", "3"]]]
)
def test_rows_that_only_resemble_them_stay(rows):
    assert parts_as_text(rows) == [sum(rows, [])]


def test_stacked_tables_part_at_a_caption():
    second = [["Town", "Roads", "Schools", "Parks"], *BODY[:3]]
    rows = [*ROWS, ["Source: the accounts", "", "", ""], ["Table 4. Towns", "", "", ""], *second]
    assert parts_as_text(rows) == [sum(ROWS, []), sum(second, [])]


def test_stacked_tables_part_at_the_repeated_header():
    assert parts_as_text(ROWS + ROWS[:4]) == [sum(ROWS, []), sum(ROWS[:4], [])]
