import math

import numpy as np
import pytest

from labelled_samples import random_example, structure, write_labelled
from tablegraph.cli import main
from tablegraph_data.cropping import move_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.sources import open_source
from tablegraph_data.summary import suggest_buckets


def change_boxes(change, words=True):
    def edit(table):
        if not words:
            del table["words"]
        for item in table["cells"] + table.get("words", []):
            item["box"] = list(change(*item["box"]))

    return edit


def scaled(factor, words=True):
    return change_boxes(lambda *box: [edge * factor for edge in box], words)


def swap_axes(table):
    for cell in table["cells"]:
        cell.update(row=cell["col"], col=cell["row"], rowspan=cell["colspan"], colspan=cell["rowspan"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table["cells"][0].update(colspan=2), r"cells\[1\]: .*overlaps cells\[0\] at row 0, col 1"),
        (lambda table: table["words"][3].update(cell=999), r"words\[3\]\.cell: .*found 999"),
        (lambda table: table["words"][3].update(cell=-1), r"words\[3\]\.cell: .*found -1"),
        (lambda table: table["cells"][0].update(rowspan=9999, colspan=9999), "at most 1,000,000 slots"),
        (lambda table: table.update(cells=[]), "at least one cell"),
        (lambda table: table.update(words=[], cells=[{"row": 0, "col": 0}]), "words or cell boxes"),
        (scaled(2), "outside it.*\n.*another scale"),
        (scaled(2, words=False), "another scale"),
        (scaled(0.48), "another scale"),
        (scaled(0.48, words=False), "another scale"),
        (scaled(1 / 300), "boxes in pixels"),
        (change_boxes(lambda x0, y0, x1, y1: (x0, y0, x1 - x0, y1 - y0)), "not a corner and a size"),
        (swap_axes, "swapped"),
    ],
)
def test_an_unusable_label_is_refused_with_its_field(tmp_path, edit, message):
    write_labelled(tmp_path, "scan", random_example(1), edit)
    with pytest.raises(InputError, match=message) as caught:
        open_source(tmp_path)[0]
    assert "scan.json" in str(caught.value)


@pytest.mark.parametrize(
    "box", [[280, 100, 330, 140], [-9, -9, 5, 5], [20, 20, 9, 9], [math.nan, 0, math.inf, 9], [1e300] * 4]
)
def test_a_stray_box_is_clamped_and_counted(tmp_path, box):
    original = random_example(1)
    write_labelled(tmp_path, "scan", original, lambda table: table["words"][2].update(box=box))
    loaded = open_source(tmp_path).load(0)
    x0, y0, x1, y1 = loaded.example.table.words[2].box
    assert 0 <= x0 <= x1 <= original.image.shape[1] and 0 <= y0 <= y1 <= original.image.shape[0]
    assert loaded.example.repaired_boxes == 1
    assert [problem.field for problem in loaded.repairs] == ["words[2].box"]
    assert structure(loaded.example.table) == structure(original.table)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_page_is_set_upright(tmp_path, turns):
    example = random_example(2)
    for _ in range(turns):
        height = example.image.shape[0]
        example.image = np.ascontiguousarray(np.rot90(example.image, -1))
        move_boxes(example.table, lambda x0, y0, x1, y1, height=height: (height - y1, x0, height - y0, x1))
    found = open_source(write_labelled(tmp_path, "scan", example))[0]
    assert found.table == random_example(2).table
    assert np.array_equal(found.image, random_example(2).image)


def test_check_lists_every_problem_and_ends_with_statistics(tmp_path, capsys):
    for name in "abcdef":
        write_labelled(tmp_path, name, random_example(1))
    assert main(["check", str(tmp_path)]) == 0
    assert "6 usable, 0 unusable" in capsys.readouterr().out

    def two_mistakes(table):
        table["cells"][0]["colspan"], table["words"][0]["cell"] = 2, 99

    write_labelled(tmp_path, "a", random_example(1), two_mistakes)
    (tmp_path / "b.json").unlink()
    (tmp_path / "c.png").unlink()
    (tmp_path / "d.png").write_bytes(b"no image")
    (tmp_path / "e.jpg").write_bytes((tmp_path / "e.png").read_bytes())
    assert main(["check", str(tmp_path), str(tmp_path / "gone")]) == 1
    output = capsys.readouterr().out
    expected = ["a.json: cells[1]", "a.json: words[0].cell", "b.png: label", "c.json: image", "d.json: image"]
    expected += ["e.jpg and e.png", "gone: path", "1 usable, 4 unusable", "suggested buckets: [", "problems: 7"]
    assert [text for text in expected if text not in output] == []


def test_suggested_buckets_hold_every_table_with_little_padding():
    counts = np.random.default_rng(0).integers(10, 190, 500)
    limits, padding = suggest_buckets(counts)
    padded = sum(min(limit for limit in limits if limit >= count) for count in counts)
    assert padding == pytest.approx(1 - counts.sum() / padded) and padding <= 0.15
