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


def test_a_file_of_the_users_beside_the_input_is_kept(tmp_path):
    touch(tmp_path, "scan.pdf", "scan.csv", "out/scan.csv")
    item = Input(tmp_path / "scan.pdf", Path("scan"))
    for folder in (tmp_path, tmp_path, tmp_path / "out"):
        save(Destination("csv", folder, True), item, "ours")
    found = {path.relative_to(tmp_path).as_posix(): path.read_text() for path in tmp_path.rglob("*.csv")}
    assert found == {"scan.csv": "theirs", "scan.new.csv": "ours\n", "out/scan.csv": "ours\n"}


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
