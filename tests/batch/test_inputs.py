import os
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.batch.inputs import find_inputs


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("theirs")


def test_a_folder_is_searched_in_order_and_names_stay_apart(tmp_path):
    touch(tmp_path, "p10.PNG", "p2.png", "a.png", "a.pdf", "sub/p2.tif", "._a.png", ".cache/b.png", "notes.txt")
    inputs = find_inputs([tmp_path, tmp_path / "p2.png"], None)
    assert [item.name.as_posix() for item in inputs] == ["a.pdf", "a.png", "p2", "p10", "sub/p2"]


def test_the_same_name_in_two_folders():
    assert [str(item.name) for item in find_inputs([Path("a/x.png"), Path("b/x.png")], None)] == ["a-x", "b-x"]


@settings(max_examples=100)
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


def test_linked_folders_are_followed_once_and_loops_end(tmp_path):
    touch(tmp_path, "scans/real/a.png", "elsewhere/b.png", "unrelated/c.png")
    links = {"again": "real", "linked": "../elsewhere", "real/loop": "..", "up": "..", "../elsewhere/back": "../scans"}
    for link, target in links.items():
        (tmp_path / "scans" / link).symlink_to(target)
    assert [item.name.as_posix() for item in find_inputs([tmp_path / "scans"], None)] == ["real/a", "linked/b"]


def test_what_is_left_out_is_named_in_one_line(tmp_path, caplog):
    touch(tmp_path, "a.png", "a.json", "a_words.json", "a.table1.csv", ".DS_Store", "._a.png")
    find_inputs([tmp_path], None)
    assert not caplog.messages
    touch(tmp_path, ".b.png", "a.docx", ".old/c.png", *(f"sub/{number}.txt" for number in range(9)))
    os.mkfifo(tmp_path / "pipe.png")
    assert len(find_inputs([tmp_path], None)) == 1
    assert caplog.messages[-1].endswith(": .old, .b.png, a.docx, pipe.png, sub/0.txt and 8 more.")
