import json
import pickle
from pathlib import Path

import openpyxl
import pytest

import tablegraph
from drawn_scans import draw_scans, extract
from tablegraph.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(options):
    return main(["export", *options.split()])


def label(*cells, words=()):
    Path("label.json").write_text(json.dumps({"tables": [{"box": [0, 0, 9, 9]}, {"cells": cells, "words": words}]}))


def correct(path):
    Path(path).write_bytes(Path(path).read_bytes().replace(b'"98"', b'"89"'))


@pytest.mark.parametrize("format", ["csv", "json", "html", "xlsx", "md", "jsonl", "parquet"])
def test_exporting_a_result_gives_what_extracting_gives(format):
    draw_scans()
    assert extract("scans -o out") == extract(f"scans/scan.png -o direct.{format}") == 0
    assert export(f"out/scan.json -o exported.{format}") == export(f"out/scan.json -o exported.{format}") == 0
    assert Path(f"exported.{format}").read_bytes() == Path(f"direct.{format}").read_bytes()


def test_a_corrected_result_is_stacked_once_under_the_name_of_its_scan(capsys):
    draw_scans()
    extract("scans -o out")
    correct("out/scan.json")
    extract("scans -o out")
    assert export("out --format jsonl") == 0
    output, messages = capsys.readouterr()
    rows = [json.loads(line) for line in output.splitlines()]
    assert [(row["file"], row["Sales"]) for row in rows] == [("scans/scan.png", text) for text in ("120", "89", "143")]
    assert "scan.new.json is left out" in messages


def test_a_copy_of_a_correction_is_as_safe_as_the_correction():
    draw_scans()
    extract("scans -o out")
    correct("out/scan.json")
    assert export("out -o copy --format json") == export("out -o copy --format json") == extract("scans -o copy") == 0
    assert "North,89" in tablegraph.load("copy/scan.json")[0].to_csv()


def test_spans_are_filled_on_request(capsys):
    label({"row": 0, "col": 0, "rowspan": 2, "text": "a"}, {"row": 1, "col": 1, "text": "b"})
    assert export("label.json") == export("label.json --fill-spans") == 0
    assert capsys.readouterr().out == "a,\n,b\n" + "a,\na,b\n"
    assert tablegraph.load("label.json", fill_spans=True)[0].to_csv() == "a,\na,b\n"


def test_doubts_are_told_where_the_file_cannot_show_them(capsys):
    label({"row": 0, "col": 0, "text": "1,659"}, {"row": 1, "col": 0, "text": "17", "confidence": 0.4})
    assert export("label.json -o a.xlsx") == 0
    unsure, undecided = capsys.readouterr().err.splitlines()
    assert unsure == "label.json: 1 cell is unsure: '17' (page 1, row 2, column 1)."
    assert "'1,659' stays text" in undecided and "--decimal" in undecided
    assert export("label.json -o a.xlsx --decimal ,") == export("label.json -o a.json") == 0
    assert capsys.readouterr().err.splitlines() == [unsure]
    assert openpyxl.load_workbook("a.xlsx").active["A1"].value == 1.659


def test_a_marked_figure_that_a_sum_would_miss_is_told(capsys):
    label(*({"row": row, "col": 0, "text": text} for row, text in enumerate(["12", "310⁴", "n/a", "7", "8"])))
    assert export("label.json -o a.xlsx") == 0
    assert capsys.readouterr().err.startswith("label.json: '310⁴' stays text in a column of numbers")


def test_percentages_in_brackets_stay_text_and_are_told(capsys):
    rows = [["Men", "120", "(45.2)"], ["Women", "145", "(54.8)"]]
    label(*({"row": row, "col": col, "text": text} for row in (0, 1) for col, text in enumerate(rows[row])))
    assert export("label.json -o a.xlsx") == 0
    assert list(openpyxl.load_workbook("a.xlsx").active.values) == [("Men", 120, "(45.2)"), ("Women", 145, "(54.8)")]
    assert capsys.readouterr().err.startswith("label.json: 2 figures such as '(45.2)' stay text")
    with pytest.warns(UserWarning, match="brackets"):
        assert tablegraph.load("label.json")[0].to_pandas(numbers=True)[2].tolist() == ["(45.2)", "(54.8)"]


def test_figures_that_do_not_fit_the_given_mark_are_told(capsys):
    label({"row": 0, "col": 0, "text": "1,234.50"})
    assert export("label.json -o a.xlsx --decimal ,") == 0
    assert "'1,234.50' stays text" in capsys.readouterr().err


def test_a_label_may_leave_its_text_to_its_words():
    label({"row": 0, "col": 0}, words=[{"text": text, "box": [0, 0, 9, 9], "cell": 0} for text in ("Net", "sales")])
    (table,) = pickle.loads(pickle.dumps(tablegraph.load("label.json")))
    assert table.to_pandas(numbers=True).to_numpy().tolist() == [["Net sales"]]


def test_a_widened_cell_may_cover_an_empty_one_but_no_text(capsys):
    wide = {"row": 0, "col": 0, "colspan": 2, "text": "a", "confidence": 1}
    label(wide, {"row": 0, "col": 1, "text": ""})
    assert len(tablegraph.load("label.json")[0].cells) == 1
    label(wide, {"row": 0, "col": 1, "text": "b"})
    assert export("label.json -o a.xlsx") == 1
    assert "overlaps" in capsys.readouterr().err and not Path("a.xlsx").exists()


@pytest.mark.parametrize("deleted", [0, -1])
def test_results_are_joined_after_a_cell_was_deleted(deleted):
    draw_scans()
    extract("long.tif --pages 1-2 -o long.json")
    stored = json.loads(Path("long.json").read_bytes().replace(b"North", b"Ninth", 1))
    del stored["tables"][1]["cells"][deleted]
    Path("long.json").write_text(json.dumps(stored))
    assert export("long.json --join -o joined.json") == 0
    words = [(word, table) for table in tablegraph.load("joined.json") for word in table.words if word.text == "143"]
    assert [table.cells[word.cell].text for word, table in words] == ["143", "143"]


@pytest.mark.parametrize("content", [b"", b"[1]", b"\x89PNG", b'{"version": 99, "tables": []}'])
def test_a_bad_result_is_reported_and_the_rest_go_on(content, capsys):
    label({"row": 0, "col": 0, "text": "a"})
    Path("bad.json").write_bytes(content)
    assert export("bad.json label.json -o out") == 1
    assert capsys.readouterr().err.count("error: bad.json") == 1 and Path("out/label.csv").read_text() == "a\n"


def test_a_scan_is_sent_on_to_extract(capsys):
    draw_scans()
    assert export("scans/scan.png") == 1
    assert "Read it with extract" in capsys.readouterr().err


def test_the_header_outlasts_the_deletion_of_a_title_above_it(capsys):
    label({"row": 1, "col": 0, "text": "Sales", "header": True}, {"row": 2, "col": 0, "text": "98"})
    assert export("label.json --format jsonl") == 0
    assert [json.loads(line).get("Sales") for line in capsys.readouterr().out.splitlines()] == ["98"]
    assert tablegraph.load("label.json")[0].to_pandas().to_dict("list") == {"Sales": ["98"]}
