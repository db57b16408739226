import operator
import os
import signal
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.batch.inputs import Input, find_inputs
from tablegraph.batch.saving import Destination, Saver
from tablegraph.batch.workers import Workers
from tablegraph_data.errors import UsageError
from tablegraph_data.table import Cell, Table


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("theirs")


def save(destination, item, *texts):
    Saver(destination, [item], None).save(item, [Table([Cell(0, 0, text=text)]) for text in texts], len(texts))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_folder_is_searched_in_order_and_names_stay_apart(tmp_path):
    touch(tmp_path, "p10.PNG", "p2.png", "a.png", "a.pdf", "sub/p2.tif", "._a.png", ".cache/b.png", "notes.txt")
    inputs = find_inputs([tmp_path, tmp_path / "p2.png"], None)
    assert [item.name.as_posix() for item in inputs] == ["a.pdf", "a.png", "p2", "p10", "sub/p2"]


def test_the_same_name_in_two_folders():
    assert [str(item.name) for item in find_inputs([Path("a/x.png"), Path("b/x.png")], None)] == ["a-x", "b-x"]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.sets(
        st.tuples(
            st.sampled_from(["a/", "b/", "b/a/"]),
            st.sampled_from(["x", "X", "a-x", "x.png", "x.table1", "x.new", "x.png-1"]),
            st.sampled_from([".png", ".PNG", ".pdf"]),
        ),
        min_size=1,
    )
)
def test_no_two_inputs_can_write_the_same_file(parts):
    inputs = find_inputs([Path("".join(part)) for part in sorted(parts)], None)
    files = {f"{item.name}{mark}".lower() for item in inputs for mark in ("", ".table1", ".new")}
    assert len(files) == 3 * len(parts)


def test_words_are_paired_by_stem(tmp_path):
    touch(tmp_path, "a.png", "a.json", "a.tsv", "b.png", "b.xml", "b_words.json", "c.png", "c.1.json")
    touch(tmp_path, "sub/a.png", "sub/A.hocr")
    a, b, c, nested = find_inputs([tmp_path], tmp_path)
    assert (a.words.name, b.words.name, nested.words.name) == ("a.tsv", "b_words.json", "A.hocr")
    assert c.words is None and "c.png has no words" in c.problem


def test_an_untouched_result_is_replaced_and_a_corrected_one_is_kept(tmp_path):
    touch(tmp_path, "scan.png")
    item, folder, label = Input(tmp_path / "scan.png", Path("scan")), Destination("json", tmp_path, True), "scan.json"
    save(folder, item, "first")
    save(folder, item, "second")
    corrected = contents(tmp_path)[label].replace("second", "mended")
    (tmp_path / label).write_text(corrected)
    save(folder, item, "third")
    save(folder, item, "fourth")
    assert set(contents(tmp_path)) == {"scan.png", label, "scan.new.json"}
    assert "mended" in corrected == contents(tmp_path)[label]
    assert "fourth" in contents(tmp_path)["scan.new.json"]
    with pytest.raises(UsageError, match="corrected"):
        save(Destination("json", tmp_path / label), item, "fifth")


def test_a_file_of_the_users_and_an_edited_result_are_kept(tmp_path):
    touch(tmp_path, "scan.pdf", "out/scan.csv")
    item, folder = Input(tmp_path / "scan.pdf", Path("scan")), Destination("csv", tmp_path / "out", True)
    save(folder, item, "first")
    save(folder, item, "second")
    assert contents(folder.path) == {"scan.csv": "theirs", "scan.new.csv": "second\n"}
    (folder.path / "scan.new.csv").write_text("mended")
    save(folder, item, "third")
    assert contents(folder.path) == {"scan.csv": "theirs", "scan.new.csv": "mended", "scan.new2.csv": "third\n"}


def test_a_rerun_with_fewer_tables_removes_only_its_own_untouched_files(tmp_path):
    touch(tmp_path, "scan.pdf", "out/scan.table9.csv")
    item, folder = Input(tmp_path / "scan.pdf", Path("scan")), Destination("csv", tmp_path / "out", True)
    save(Destination("md", folder.path, True), item, "a")
    save(folder, item, "a", "b", "c")
    (folder.path / "scan.table2.csv").write_text("mended")
    save(folder, item, "d")
    assert set(contents(folder.path)) == {"scan.csv", "scan.md", "scan.table2.csv", "scan.table9.csv"}


@pytest.mark.parametrize("format", ["json", "csv"])
def test_separate_runs_keep_the_results_of_other_inputs_with_the_same_stem(tmp_path, format):
    def run(name, scanned, text):
        touch(tmp_path, name)
        (tmp_path / name).write_text(scanned)
        save(Destination(format, tmp_path / "out", True), Input(tmp_path / name, Path("scan")), text)

    for text in ("old", "new"):
        for name in ("a/scan.png", "b/scan.png", "a/scan.pdf"):
            run(name, name + text, f"{text} {name}")
    run("moved/scan.png", "a/scan.png" + "new", "moved")
    found = contents(tmp_path / "out")
    expected = {"scan": "moved", "b-scan": "new b/scan.png", "scan.pdf": "new a/scan.pdf"}
    assert len(found) == 3 and all(text in found[f"{stem}.{format}"] for stem, text in expected.items())


def test_without_a_cache_results_are_saved_and_none_is_lost(tmp_path, monkeypatch):
    touch(tmp_path, "scan.pdf")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "scan.pdf"))
    for text in ("a", "a", "b"):
        save(Destination("csv", tmp_path / "out", True), Input(tmp_path / "scan.pdf", Path("scan")), text)
    assert contents(tmp_path / "out") == {"scan.csv": "a\n", "scan.new.csv": "b\n"}


def test_nothing_that_is_read_is_overwritten_under_any_name(tmp_path):
    touch(tmp_path, "scan.png", "words.html")
    (tmp_path / "link.csv").symlink_to("scan.png")
    item = Input(tmp_path / "scan.png", Path("scan"), tmp_path / "words.html")
    for name in ("link.csv", "words.html"):
        with pytest.raises(UsageError, match="this run reads"):
            save(Destination("csv", tmp_path / name), item, "ours")
    with pytest.raises(UsageError, match="this run reads"):
        Saver(None, [item], tmp_path / "words.html")


def test_a_folder_gets_one_csv_file_a_table(tmp_path):
    touch(tmp_path, "scan.pdf")
    save(Destination("csv", tmp_path / "out", True), Input(tmp_path / "scan.pdf", Path("scan")), "a", "b")
    assert contents(tmp_path / "out") == {"scan.table1.csv": "a\n", "scan.table2.csv": "b\n"}


def test_a_failed_write_leaves_the_old_result(tmp_path):
    def failing_tables():
        yield Table([Cell(0, 0, text="half")])
        raise OSError

    touch(tmp_path, "out.csv")
    item = Input(Path("scan.png"), Path("scan"))
    with pytest.raises(OSError):
        Saver(Destination("csv", tmp_path / "out.csv"), [item], None).save(item, failing_tables(), 2)
    assert contents(tmp_path) == {"out.csv": "theirs"}


def test_a_dead_worker_costs_only_its_own_job():
    jobs = [partial(abs, -number) for number in range(30)]
    jobs[3] = partial(signal.raise_signal, signal.SIGKILL)
    with closing(Workers(2)) as workers:
        assert list(workers.map(operator.call, jobs, lambda job: "died")) == [0, 1, 2, "died", *range(4, 30)]
        assert os.getpid() not in workers.map(operator.call, [os.getpid], repr)
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.map(int, ["x"], repr))
