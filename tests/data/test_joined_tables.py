"""A result whose table was joined from two pages, on which its rows stand at the same height."""

import PIL.Image
import pytest

import tablegraph
from labelled_samples import grid, structure
from tablegraph_data.checks.corrections import follow_corrections
from tablegraph_data.joined_tables import part_on_page
from tablegraph_data.labels import tables_to_json
from tablegraph_data.sources import open_pages, open_source
from tablegraph_data.table import Word

PAGES = [[["Net", "sales"], ["North", "1"]], [["South", "2"], ["West", "1"]]]


def joined():
    table, later = (grid(*rows).table for rows in PAGES)
    for word in later.words:
        word.cell, word.page = word.cell + len(table.cells), 2
    for cell in later.cells:
        cell.row, cell.page = cell.row + table.shape[0], 2
    table.cells, table.words = table.cells + later.cells, table.words + later.words
    for cell in table.cells:
        cell.confidence = 0.9
    return table


def write(folder, table):
    first, second = (PIL.Image.fromarray(grid(*rows).image) for rows in PAGES)
    first.save(folder / "long.tif", save_all=True, append_images=[second])
    (folder / "long.json").write_text(tables_to_json([table]), encoding="utf-8")
    return folder / "long.json"


def places(table):
    return [place and place[:2] for _, place in structure(table)]


def test_each_page_is_a_table_to_train_on(tmp_path):
    source = open_source(write(tmp_path, joined()))
    assert [structure(example.table) for example in source] == [structure(grid(*rows).table) for rows in PAGES]


def test_the_finder_is_not_told_where_a_continuation_starts(tmp_path):
    first, second = open_pages(write(tmp_path, joined()))
    assert ([table.box for table in first.tables], first.tolerated) == ([(6, 6, 146, 46)], [])
    assert (second.tables, second.tolerated) == ([], [(6, 0, 146, 46)])


def test_a_row_that_runs_on_keeps_only_the_text_of_its_first_page():
    table = joined()
    table.cells[2].text = "North East"
    table.words.append(Word("East", (9, 0, 22, 5), cell=2, page=2))
    assert [cell.text for cell in part_on_page(table, 1).cells] == ["Net", "sales", "North", "1"]
    assert [word.text for word in part_on_page(table, 2).words] == ["South", "2", "West", "1"]


@pytest.mark.parametrize("row", range(4))
def test_after_a_merge_and_a_retyping_every_word_stays_in_its_row(tmp_path, row):
    table = joined()
    table.cells[5].text = "7"
    left, right = table.cells[2 * row], table.cells.pop(2 * row + 1)
    left.colspan, left.text = 2, f"{left.text} {right.text}"
    expected = [(own_row, col * (own_row != row)) for own_row in range(4) for col in range(2)]
    parts = [example.table for example in open_source(write(tmp_path, table))]
    assert places(parts[0]) + [(2 + own_row, col) for own_row, col in places(parts[1])] == expected

    boxes = [word.box for word in table.words]
    follow_corrections(table, "")
    assert places(table) == expected
    assert [word.box for word in table.words] == boxes


def test_a_result_loads_with_a_cell_of_its_second_page_widened_over_an_emptied_one(tmp_path):
    table = joined()
    table.cells[4].colspan, table.cells[4].text, table.cells[5].text = 2, "South 2", ""
    (loaded,) = tablegraph.load(write(tmp_path, table))
    assert places(loaded) == [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 0), (3, 0), (3, 1)]
