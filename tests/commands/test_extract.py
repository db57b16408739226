import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from drawn_scans import ROWS, draw_scans, extract
from tablegraph import load
from tablegraph.batch import jobs
from tablegraph.batch.folder import ResultFolder
from tablegraph.cli import main
from tablegraph_data.sources import open_source


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw_scans()


@pytest.fixture
def pages_read(monkeypatch):
    """The names of the inputs that this process is asked to read."""
    names, read_pages = [], jobs.read_pages
    monkeypatch.setattr(jobs, "read_pages", lambda how, job: names.append(job[0].path.name) or read_pages(how, job))
    return names


def test_one_image_prints_utf8_csv_and_loads_nothing_that_it_does_not_need():
    unneeded = {"multiprocessing.connection", "tqdm", "pandas", "xlsxwriter", "tensorflow", "pypdfium2"}
    unneeded |= {"importlib.metadata", "rapidfuzz", "babel", "distributed", "pyarrow"}
    script = f"import sys, tablegraph.cli; sys.exit(tablegraph.cli.main() or {unneeded} & set(sys.modules) or 0)"
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-c", script, "extract", "scans/scan.png", "--cropped", "--words", "words/scan.json"]
    done = subprocess.run(command, env=os.environ | ascii_locale, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert list(csv.reader(io.StringIO(done.stdout))) == ROWS


def test_the_ending_sets_the_format():
    assert extract("scans/scan.png -o new/table.XLSX") == 0
    assert list(openpyxl.load_workbook("new/table.XLSX").active.values)[1] == ("Zürich", 120, -3.5)


def test_a_bad_file_is_reported_and_the_rest_go_on(capsys):
    Path("scans/cut.png").write_bytes(Path("scans/scan.png").read_bytes()[:200])
    Path("words/cut.json").write_bytes(Path("words/scan.json").read_bytes())
    assert extract("scans long.tif -o out --report report.html --threads 2") == 1
    assert sorted(path.name for path in Path("out").iterdir()) == [".tablegraph-record", "long.json", "scan.json"]
    assert [table.page for table in load("out/long.json")] == [1, 2, 3, 4, 5]
    assert "cut.png is damaged" in capsys.readouterr().err
    report = Path("report.html").read_text(encoding="utf-8")
    assert "long.tif" in report and "cut.png is damaged" in report


def test_pages_are_chosen(capsys):
    assert extract("long.tif --pages 5-,2,2 --format json") == 0
    result = json.loads(capsys.readouterr().out)
    assert [table["page"] for table in result["tables"]] == result["pages"] == [2, 5]
    assert extract("long.tif --pages 6-9") == 1
    assert "ends at page 5" in capsys.readouterr().err


def test_joining_drops_the_repeated_header(capsys):
    words = Path("words/long.json")  # with the very same row labels, page 2 would be the next table of a series
    words.write_text(words.read_text().replace("North", "Ninth", 1))
    assert extract("long.tif --pages 1-2 --join") == 0
    first_page = [[text.replace("North", "Ninth") for text in row] for row in ROWS]
    assert list(csv.reader(io.StringIO(capsys.readouterr().out))) == first_page + ROWS[1:]


def test_no_table_is_a_success_with_a_message_and_a_file(capsys):
    Path("words/scan.json").write_text("[]")
    assert extract("scans -o out") == 0
    assert load("out/scan.json") == []
    assert "no table found" in capsys.readouterr().err


def test_a_corrected_result_is_still_a_sound_data_set_after_extracting_again(capsys):
    label, fresh = Path("scans/scan.json"), Path("scans/scan.new.json")
    assert extract("scans/scan.png -o scans") == 0
    label.write_bytes(label.read_bytes().replace(b'"North", "header"', b'"Nord", "header"'))
    assert extract("scans/scan.png -o scans") == 0
    assert main(["check", "scans"]) == 0
    (example,) = open_source("scans")
    assert example.table.cells[6].text == "Nord"
    fresh.write_bytes(fresh.read_bytes().replace(b"North", b"Norte"))
    assert main(["check", "scans"]) == 1
    assert "scan.new.json: image" in capsys.readouterr().out


def test_results_among_the_words_do_not_replace_them():
    words = Path("words/scan.json").read_bytes()
    assert extract("scans -o words") == 0
    assert Path("words/scan.json").read_bytes() == words
    assert load("words/scan.new.json")[0].shape == (4, 3)


def test_standard_input_is_read(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("scans/scan.png").read_bytes())))
    assert extract("- --words words/scan.json") == 0
    assert list(csv.reader(io.StringIO(capsys.readouterr().out))) == ROWS
    assert extract("- --words words/scan.json") == 1
    assert "standard input is empty" in capsys.readouterr().err


def test_a_file_ending_stacks_all_inputs():
    assert extract("scans long.tif absent.png --pages 1-2 -o all.csv --threads 1") == 1
    origins = [["scans/scan.png", "1", "1"], ["long.tif", "1", "1"], ["long.tif", "2", "2"]]
    header, *rows = csv.reader(io.StringIO(Path("all.csv").read_text("utf-8")))
    assert header == ["file", "page", "table", *ROWS[0]]
    assert rows == [origin + row for origin in origins for row in ROWS[1:]]


@pytest.mark.parametrize(
    "options", ["--format csv -o theirs.pdf scans/scan.png", "scans/scan.png -o book.xlsx", "scans --report index.html"]
)
def test_a_file_that_is_no_result_is_refused_before_anything_is_read(options, pages_read, capsys):
    theirs = [Path("theirs.pdf"), Path("book.xlsx"), Path("index.html")]
    for path in theirs:
        path.write_text("theirs")
    assert extract(options) == 2
    assert "so it is kept" in capsys.readouterr().err and not pages_read
    assert {path.read_text() for path in theirs} == {"theirs"}


def test_a_command_runs_twice_until_its_workbook_is_edited():
    assert [extract("scans/scan.png -o book.xlsx --report index.html") for _ in range(2)] == [0, 0]
    book = openpyxl.load_workbook("book.xlsx")
    book.active["A9"] = "my note"
    book.save("book.xlsx")
    Path("words/scan.json").write_text("[]")
    assert extract("scans/scan.png -o book.xlsx") == 2
    assert openpyxl.load_workbook("book.xlsx").active["A9"].value == "my note"


def test_a_full_standard_output_gives_one_message():
    script = "import sys, tablegraph.cli; sys.exit(tablegraph.cli.main())"
    command = [sys.executable, "-c", script, "extract", "scans/scan.png", "--cropped", "--words", "words"]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("error: standard output cannot be written") and done.stderr.count("\n") == 1


def test_a_rerun_reads_only_what_has_changed(pages_read, capsys):
    def is_read(options=""):
        pages_read.clear()
        assert extract(f"scans -o out {options}") == 0
        return bool(pages_read)

    assert is_read() and not is_read() and not is_read("--threads 1")
    assert "Skipped 1 of 1" in capsys.readouterr().err
    assert is_read("--min-confidence 0.1") and is_read() and is_read("--format md") and not is_read()
    for changed in (Path("scans/scan.png"), Path("words/scan.json")):
        changed.write_bytes(changed.read_bytes() + b" ")
        assert is_read() and not is_read()
    Path("out/scan.json").unlink()
    assert is_read() and is_read("--report index.html")


def test_an_interrupted_batch_goes_on_where_it_stopped(monkeypatch, capsys):
    def interrupt(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    save = ResultFolder.save
    with monkeypatch.context() as patch:
        patch.setattr(ResultFolder, "save", interrupt)
        assert extract("scans long.tif -o out --threads 1") == 130
    first = Path("out/scan.json").stat()
    assert extract("scans long.tif -o out --threads 1") == 0
    assert "Skipped 1 of 2" in capsys.readouterr().err
    assert Path("out/scan.json").stat().st_mtime_ns == first.st_mtime_ns and len(load("out/long.json")) == 5


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("scans", 2, "Name a folder"),
        ("scans -o all.json", 2, "cannot hold several"),
        ("long.tif -o a.csv --format json", 2, "asks for csv"),
        ("long.tif -o a.doc", 2, "names no format"),
        ("long.tif -o a.html --report a.html", 2, "file of --report"),
        ("long.tif --report scans/scan.png", 2, "does not end in .html"),
        ("scans long.tif -o out --words words/scan.json", 2, "--words is one file"),
        ("words -o out", 1, "no image or PDF"),
        ("long.tif -o long.tif/a.csv", 1, "folder long.tif cannot be made"),
        ("long.tif -o /proc/a.csv", 1, "cannot be written"),
        ("long.tif --area 1,2,3", 2, "is no box"),
        ("long.tif --area 0:1,2,3,4", 2, "is no box"),
        ("long.tif --area 1,2,3,4", 2, "Give one of them"),
        ("long.tif --columns 1,x", 2, "each border"),
        ("long.tif --min-confidence 80", 2, "from 0 to 1"),
        ("- long.tif -o out", 2, "standard input"),
        ("long.tif --scheduler 127.0.0.1:x", 2, "is no address"),
        ("absent.png", 1, "absent.png"),
        ("scans long.tif -o out --model absent", 1, "no model"),
    ],
)
def test_a_mistake_gives_one_message(options, status, cause, capsys):
    assert extract(options) == status
    output, messages = capsys.readouterr()
    assert output == "" and messages.count("error:") == 1 and cause in messages


@pytest.mark.parametrize("option", ["--pages 0", "--pages 3-1", "--pages x", "--threads 0"])
def test_a_wrong_value_is_a_wrong_call(option):
    with pytest.raises(SystemExit, match="2"):
        extract(f"long.tif {option}")
