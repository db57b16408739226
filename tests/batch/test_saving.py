import os
import shutil
import stat
from pathlib import Path

import pytest

from tablegraph.batch.destination import Destination
from tablegraph.batch.files import OutputFiles
from tablegraph.batch.inputs import Input
from tablegraph.batch.record import RECORD_NAME, Record
from tablegraph.batch.saving import Saver
from tablegraph.writers.document import DocumentTables
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.table import Cell, Table

# As release 0.2.0 wrote it.
OLD_RESULT = '{"version": 1, "tables": [], "digest": "3fbe3a0a1afdbb36"}\n'


@pytest.fixture(autouse=True)
def scan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("scan.pdf")


def put(name, text="theirs"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def saver_for(output, format, scan):
    item = Input(Path(scan), Path("scan"))
    destination = Destination(format, Path(output), is_folder=output.endswith("/"))
    return Saver(destination, [item], OutputFiles([item.path])), item


def save(output, *texts, format="csv", scan="scan.pdf"):
    saver, item = saver_for(output, format, scan)
    saver.save([(item, DocumentTables([Table([Cell(0, 0, text=text)]) for text in texts]))])
    assert item.problem is None


def is_current(output):
    saver, item = saver_for(output, "csv", "scan.pdf")
    return saver.is_current(item)


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir() if path.name != RECORD_NAME}


def test_an_untouched_result_is_replaced_and_a_corrected_one_is_kept():
    save("out/", "first", format="json")
    save("out/", "second", format="json")
    corrected = contents("out")["scan.json"].replace("second", "mended")
    put("out/scan.json", corrected)
    save("out/", "third", format="json")
    save("out/", "fourth", format="json")
    assert set(contents("out")) == {"scan.json", "scan.new.json"}
    assert "mended" in corrected == contents("out")["scan.json"]
    assert "fourth" in contents("out")["scan.new.json"]
    with pytest.raises(UsageError, match="corrected"):
        save("out/scan.json", "fifth", format="json")


def test_a_file_of_the_users_and_an_edited_result_are_kept():
    put("out/scan.csv")
    save("out/", "first")
    save("out/", "second")
    assert contents("out") == {"scan.csv": "theirs", "scan.new.csv": "second\n"}
    put("out/scan.new.csv", "mended")
    save("out/", "third")
    assert contents("out") == {"scan.csv": "theirs", "scan.new.csv": "mended", "scan.new2.csv": "third\n"}


def test_results_of_the_first_release_are_recognised_or_kept():
    put("out/scan.json", OLD_RESULT)
    put("out/scan.csv", "old\n")
    save("out/", "new", format="json")
    save("out/", "new")
    assert set(contents("out")) == {"scan.json", "scan.csv", "scan.new.csv"} and contents("out")["scan.csv"] == "old\n"


def test_the_record_moves_with_its_folder():
    save("a/out.csv", "first")
    shutil.move("a", "b")
    save("b/out.csv", "second")
    assert contents("b") == {"out.csv": "second\n"}


@pytest.mark.parametrize("record", ["", "[1]\n{\n", '{"file": "scan.csv", "digest": 3, "origin": {"a": 1}}'])
def test_a_damaged_record_loses_nothing(record):
    save("out/", "a")
    put(f"out/{RECORD_NAME}", record)
    save("out/", "b")
    save("out/", "c")
    assert contents("out") == {"scan.csv": "a\n", "scan.new.csv": "c\n"}


def test_the_record_does_not_grow_without_end():
    save("out.csv", "a")
    record = Record(Path())
    for number in range(2500):
        record.add(f"gone{number}.csv", "digest", None)
    assert len(Path(RECORD_NAME).read_text().splitlines()) < 1100
    save("out.csv", "b")
    assert Path("out.csv").read_text() == "b\n"


def test_a_rewritten_result_keeps_its_mode_and_its_link():
    save("out.csv", "a")
    Path("out.csv").chmod(0o640)
    Path("link.csv").symlink_to("out.csv")
    save("link.csv", "b")
    assert Path("link.csv").is_symlink() and Path("out.csv").read_text() == "b\n"
    assert stat.S_IMODE(Path("out.csv").stat().st_mode) == 0o640
    Path("out.csv").chmod(0o444)
    with pytest.raises(UsageError, match="write-protected"):
        save("out.csv", "c")


def test_an_empty_file_and_a_device_may_be_written():
    put("out.csv", "")
    save("out.csv", "a")
    save(os.devnull, "a")
    assert Path("out.csv").read_text() == "a\n" and Path(os.devnull).is_char_device()


def test_a_file_that_is_edited_during_the_run_is_kept():
    save("out/book.csv", "a")
    saver, item = saver_for("out/book.csv", "csv", "scan.pdf")
    put("out/book.csv", "edited meanwhile")
    saver.save([(item, DocumentTables([Table([Cell(0, 0, text="b")])]))])
    assert contents("out") == {"book.csv": "edited meanwhile", "book.new.csv": "b\n"}


def test_a_folder_gets_a_csv_file_a_table_and_is_current_only_with_all():
    save("out/", "a", "b")
    assert contents("out") == {"scan.table1.csv": "a\n", "scan.table2.csv": "b\n"} and is_current("out/")
    Path("out/scan.table2.csv").unlink()
    assert not is_current("out/")


def test_a_rerun_with_fewer_tables_removes_only_its_own_untouched_files():
    put("out/scan.table9.csv")
    save("out/", "a", format="md")
    save("out/", "a", "b", "c")
    put("out/scan.table2.csv", "mended")
    save("out/", "d")
    assert set(contents("out")) == {"scan.csv", "scan.md", "scan.table2.csv", "scan.table9.csv"}


@pytest.mark.parametrize("format", ["json", "csv"])
def test_separate_runs_keep_the_results_of_other_inputs_with_the_same_stem(format):
    def run(name, scanned, text):
        put(name, scanned)
        save("out/", text, format=format, scan=name)

    for text in ("old", "new"):
        for name in ("a/scan.png", "b/scan.png", "a/scan.pdf"):
            run(name, name + text, f"{text} {name}")
    run("moved/scan.png", "a/scan.png" + "new", "moved")
    found = contents("out")
    expected = {"scan": "moved", "b-scan": "new b/scan.png", "scan.pdf": "new a/scan.pdf"}
    assert len(found) == 3 and all(text in found[f"{stem}.{format}"] for stem, text in expected.items())


def test_nothing_that_is_read_is_overwritten_under_any_name():
    Path("link.csv").symlink_to("scan.pdf")
    with pytest.raises(UsageError, match="this run reads"):
        save("link.csv", "ours")


def test_a_failed_write_leaves_the_old_result():
    save("out/old.csv", "old")
    with pytest.raises(InputError, match="No space"), OutputFiles().writing(Path("out/old.csv")) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert contents("out") == {"old.csv": "old\n"}
