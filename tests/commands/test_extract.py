import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import PIL.Image
import PIL.ImageDraw
import pytest

from tablegraph.cli import main
from tablegraph_data.labels import read_labels
from tablegraph_data.sources import open_source

ROWS = [["Region", "Sales", "Change"], ["Zürich", "120", "-3.5"], ["North", "98", "1.2"], ["South", "143", "0.7"]]


@pytest.fixture(autouse=True)
def scan(tmp_path, monkeypatch):
    """Puts scans/scan.png, the five pages of long.tif, and their words into the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    picture, words = PIL.Image.new("L", (400, 150), 255), []
    draw = PIL.ImageDraw.Draw(picture)
    for row, texts in enumerate(ROWS):
        for col, text in enumerate(texts):
            x, y = 20 + 120 * col, 15 + 30 * row
            draw.rectangle((x, y, x + 120, y + 30), outline=0)
            draw.text((x + 10, y + 6), text, 0, font_size=15)
            words.append({"text": text, "box": draw.textbbox((x + 10, y + 6), text, font_size=15)})
    for folder in ("scans", "words"):
        Path(folder).mkdir()
    picture.save("scans/scan.png")
    picture.save("long.tif", save_all=True, append_images=[picture] * 4)
    Path("words/scan.json").write_text(json.dumps(words))
    Path("words/long.json").write_text(json.dumps([{**word, "page": page} for page in range(1, 6) for word in words]))


def extract(options):
    return main(["extract", "--cropped", "--words", "words", *options.split()])


def test_one_image_prints_utf8_csv_and_loads_nothing_that_it_does_not_need():
    unneeded = {"multiprocessing.connection", "tqdm", "pandas", "xlsxwriter", "tensorflow", "pypdfium2"}
    unneeded |= {"importlib.metadata", "rapidfuzz"}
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
    assert sorted(path.name for path in Path("out").iterdir()) == ["long.json", "scan.json"]
    assert [table.page for table in read_labels("out/long.json")] == [1, 2, 3, 4, 5]
    assert "cut.png is damaged" in capsys.readouterr().err
    report = Path("report.html").read_text(encoding="utf-8")
    assert report.count("<section") == 6 and "cut.png is damaged" in report


def test_pages_are_chosen(capsys):
    assert extract("long.tif --pages 5-,2,2 --format json") == 0
    assert [table["page"] for table in json.loads(capsys.readouterr().out)["tables"]] == [2, 5]
    assert extract("long.tif --pages 6-9") == 1
    assert "ends at page 5" in capsys.readouterr().err


def test_joining_drops_the_repeated_header(capsys):
    assert extract("long.tif --pages 1-2 --join") == 0
    assert list(csv.reader(io.StringIO(capsys.readouterr().out))) == ROWS + ROWS[1:]


def test_no_table_is_a_success_with_a_message_and_a_file(capsys):
    Path("words/scan.json").write_text("[]")
    assert extract("scans -o out") == 0
    assert read_labels("out/scan.json") == []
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
    assert read_labels("words/scan.new.json")[0].shape == (4, 3)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("scans", 2, "Name a folder"),
        ("scans -o all.csv", 2, "need a folder"),
        ("long.tif -o a.csv --format json", 2, "asks for csv"),
        ("long.tif -o a.doc", 2, "names no format"),
        ("long.tif -o a.html --report a.html", 2, "name of the report"),
        ("long.tif --report scans/scan.png", 2, "does not end in .html"),
        ("scans long.tif -o out --words words/scan.json", 2, "--words is one file"),
        ("words -o out", 1, "no image or PDF"),
        ("long.tif -o long.tif/a.csv", 1, "folder long.tif cannot be made"),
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
