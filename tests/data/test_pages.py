"""Labels read as whole pages, which train and score the table finder."""

import json

import numpy as np
import PIL.Image
import pytest

from labelled_samples import grid, page_of, write_labelled, write_page
from tablegraph.cli import main
from tablegraph_data.errors import InputError
from tablegraph_data.sources import open_pages, open_source, open_tables_and_pages
from tablegraph_data.table import Table

ROWS = [["Dear", "Sir"], ["Net", "1"], ["Tax", "2"]]
BOX = (40, 20, 192, 92)  # of the table on `page()`


def page():
    return page_of(grid(*ROWS))


def write_document(folder, ending, **label):
    """Three pages with the same table."""
    picture = PIL.Image.fromarray(page().image)
    picture.save(folder / f"report{ending}", save_all=True, append_images=[picture] * 2, resolution=144)
    (folder / "report.json").write_text(json.dumps(label))
    return folder


def test_a_box_alone_trains_only_the_finder(tmp_path):
    example = page()
    example.tables, example.tolerated = [Table(box=BOX)], [(0, 300, 100, 400)]
    (found,) = open_pages(write_page(tmp_path, "a", example))
    assert (found.tables, found.tolerated) == (example.tables, example.tolerated)
    with pytest.raises(InputError, match="table finder only"):
        open_source(tmp_path)


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ([(40, 20, 30, 92)], "not a corner and a size"),
        ([(80, 40, 800, 900)], "another scale"),
        ([(0.1, 0.05, 0.5, 0.25)], "a box in pixels"),
        ([(40, 200, 192, 300)], "blank paper"),
        ([BOX, (50, 30, 200, 100)], r"overlaps tables\[0\]"),
    ],
)
def test_a_wrong_box_is_refused(tmp_path, boxes, message):
    example = page()
    example.tables = [Table(box=box) for box in boxes]
    with pytest.raises(InputError, match=message):
        open_pages(write_page(tmp_path, "a", example))[0]


def test_deleting_a_results_first_row_shrinks_its_box(tmp_path):
    example = page()
    (table,) = example.tables
    del table.cells[:2]
    for cell in table.cells:
        cell.row, cell.confidence = cell.row - 1, 0.9
    assert open_pages(write_page(tmp_path, "a", example))[0].tables[0].box == (46, 46, 186, 86)


@pytest.mark.parametrize(("ending", "unit"), [(".tif", 1), (".pdf", 2)])
@pytest.mark.parametrize(
    ("in_table", "in_file", "table_counts"),
    [({}, {}, [1]), ({}, {"pages": [2, 3]}, [1, 0]), ({"confidence": 0.9}, {}, [0, 1, 0])],
    ids=["a label", "a label that lists its pages", "a result"],
)
def test_only_pages_that_were_looked_at_count(tmp_path, ending, unit, in_table, in_file, table_counts):
    table = {"page": 2, "box": [edge / unit for edge in BOX], **in_table}
    pages = list(open_pages(write_document(tmp_path, ending, tables=[table], **in_file)))
    assert [len(found.tables) for found in pages] == table_counts
    assert [table.box for found in pages for table in found.tables] == [BOX]


def test_a_label_that_lists_no_page_is_an_empty_source(tmp_path, capsys):
    write_document(tmp_path, ".tif", tables=[], pages=[])
    assert main(["convert", str(tmp_path), "-o", str(tmp_path / "out")]) == 1
    assert "source is empty" in capsys.readouterr().err


def test_cropped_tables_are_not_read_again_as_pages(tmp_path):
    write_labelled(tmp_path / "cropped", "a", grid(*ROWS))
    write_page(tmp_path / "whole", "a", page())
    counts = [tuple(map(len, open_tables_and_pages(tmp_path / name))) for name in ("cropped", "whole")]
    assert counts == [(1, 0), (1, 1)]


def test_a_page_comes_back_whole_from_its_shard(tmp_path):
    example = page()
    example.tables[0].caption_box, example.tolerated = (40, 2, 90, 12), [(0, 300, 100, 400)]
    write_page(tmp_path / "in", "a", example)
    assert main(["convert", str(tmp_path / "in"), "-o", str(tmp_path / "out")]) == 0
    (found,) = open_pages(tmp_path / "out")
    assert (found.tables, found.tolerated) == (example.tables, example.tolerated)
    assert np.array_equal(found.image, example.image)
