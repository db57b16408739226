import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from labelled_samples import append_pubtabnet, drawn, grid, random_example, structure, write_labelled, write_voc
from labelled_samples import own_cache as own_cache
from tablegraph.cli import main
from tablegraph_data.cropping import move_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.labels import tables_to_json
from tablegraph_data.sources import open_source, require_usable
from tablegraph_data.table import Cell, Word

pytestmark = pytest.mark.usefixtures("own_cache")


def test_folders_are_read_recursively_in_order_and_pickle(tmp_path):
    examples = [random_example(seed) for seed in range(3)]
    for folder, name, example in zip((".", ".", "deep/er"), ("a", "b.1", "A"), examples, strict=True):
        write_labelled(tmp_path / folder, name, example)
    (tmp_path / "a.png").rename(tmp_path / "a.PNG")
    (tmp_path / "._a.json").write_bytes(b"\0")
    (tmp_path / "settings.json").write_text("{}")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    source = pickle.loads(pickle.dumps(open_source(tmp_path)))
    assert [example.table for example in source] == [example.table for example in examples]
    assert np.array_equal(source[-1].image, examples[-1].image)
    assert not source.left_out


def test_reading_needs_no_tensorflow_and_nothing_else_of_ours():
    code = "import sys, tablegraph_data.sources; sys.exit(len({'tensorflow', 'keras', 'tablegraph'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_empty_and_missing_input_is_refused_on_opening(tmp_path):
    """TIES starts on empty input and fails later with `Incompatible shapes: [2] vs. [0]`."""
    with pytest.raises(InputError, match="does not exist"):
        open_source(tmp_path / "absent")
    with pytest.raises(InputError, match="source is empty"):
        open_source(tmp_path)
    (tmp_path / "list.txt").write_text("\n")
    with pytest.raises(InputError, match="source is empty"):
        open_source(tmp_path / "list.txt")
    (tmp_path / "train.tfrecord").touch()
    with pytest.raises(InputError, match="file is empty"):
        open_source(tmp_path)


@pytest.mark.parametrize(("bad", "is_usable"), [(2, True), (3, False)])
def test_a_mostly_unusable_source_is_refused(tmp_path, bad, is_usable):
    for number in range(5):
        label = write_labelled(tmp_path, str(number), random_example(number))
        if number < bad:
            label.write_text("{")
    if is_usable:
        require_usable(source := open_source(tmp_path))
        assert len(source) == 5
    else:
        with pytest.raises(InputError, match="mostly unusable: 3 of 5"):
            require_usable(open_source(tmp_path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_paths_as_people_type_it(tmp_path, encoding):
    for name in ("ä b", "c", "d"):
        write_labelled(tmp_path / "sets" / name, name, grid([name[0]]))
    lines = ['"sets/ä b"', "", "# later", "  sets\\c\\c.json ", str(tmp_path / "sets/d/d.png")]
    (tmp_path / "list.txt").write_bytes("\r\n".join(lines).encode(encoding))
    assert [example.table.cells[0].text for example in open_source(tmp_path / "list.txt")] == ["ä", "c", "d"]


@pytest.mark.parametrize(("line", "message"), [("gone", "line 2: .*'gone' does not exist"), ("list.txt", "itself")])
def test_a_wrong_entry_of_a_list_is_refused(tmp_path, line, message):
    write_labelled(tmp_path, "a", random_example(0))
    (tmp_path / "list.txt").write_text(f"a.json\n{line}\n")
    with pytest.raises(InputError, match=message):
        open_source(tmp_path / "list.txt")


@pytest.mark.parametrize("ending", [".tif", ".pdf"])
def test_each_table_of_a_document_is_a_cropped_example(tmp_path, ending):
    pages, tables = np.full((2, 400, 400), 255, np.uint8), []
    originals = [random_example(seed) for seed in range(3)]
    for example, (page, top) in zip(originals, [(1, 20), (1, 220), (2, 100)], strict=True):
        height, width = example.image.shape
        pages[page - 1, top : top + height, 40 : 40 + width] = example.image
        tables.append(table := copy.deepcopy(example.table))
        table.page, unit = page, 2 if ending == ".pdf" else 1
        move_boxes(table, lambda *box, top=top, unit=unit: tuple((np.add(box, (40, top) * 2) / unit).tolist()))
    first, second = map(PIL.Image.fromarray, pages)
    options = {"resolution": 144, "quality": 95} if ending == ".pdf" else {}
    first.save(tmp_path / f"report{ending}", save_all=True, append_images=[second], **options)
    (tmp_path / "report.json").write_text(tables_to_json(tables), encoding="utf-8")
    for example, original in zip(open_source(tmp_path), originals, strict=True):
        assert structure(example.table) == structure(original.table)
        assert np.abs(example.image[6:-6, 6:-6].astype(int) - original.image).mean() < 4
        assert np.allclose(example.table.words[0].box, np.add(original.table.words[0].box, 6))


def test_one_bad_table_does_not_spoil_its_file(tmp_path):
    example = random_example(0)
    label = write_labelled(tmp_path, "a", example)
    elsewhere = copy.deepcopy(example.table)
    elsewhere.page = 4
    label.write_text(tables_to_json([elsewhere, example.table]), encoding="utf-8")
    source = open_source(tmp_path)
    with pytest.raises(InputError, match="(?s)a.json, table 1.*no page 4"):
        source[0]
    assert structure(source[1].table) == structure(example.table)


def test_words_for_cell_boxes_are_found_once_for_each_image_content(tmp_path):
    example, calls = random_example(0), []

    def find_words(image):
        calls.append(image)
        return [Word(word.text, word.box) for word in example.table.words] + [Word("speck", (0, 0, 4, 4))]

    for name in ("a", "copy"):
        write_labelled(tmp_path, name, example, lambda table: table.pop("words"))
    before = sorted(tmp_path.iterdir())
    with pytest.raises(InputError, match="cell boxes only"):
        open_source(tmp_path)[0]
    for found in [*open_source(tmp_path, find_words), open_source(tmp_path)[0]]:
        assert structure(found.table) == [*structure(example.table), ("speck", None)]
    assert len(calls) == 1
    assert sorted(tmp_path.iterdir()) == before


def test_an_unwritable_cache_is_explained(tmp_path, monkeypatch):
    label = write_labelled(tmp_path, "a", random_example(0), lambda table: table.pop("words"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(label))
    with pytest.raises(InputError, match="XDG_CACHE_HOME"):
        open_source(tmp_path, lambda image: [])[0]


def test_voc_gives_spans_headers_and_words(tmp_path):
    examples = [random_example(seed) for seed in range(6)]
    examples.append(drawn([Cell(0, 0, text="a"), Cell(0, 1, text="b"), Cell(1, 0, 1, 2, "Section title")]))
    for number, example in enumerate(examples):
        write_voc(tmp_path, "train", f"table_{number}", example)
    write_voc(tmp_path, "val", "other", examples[0])
    whole = open_source(tmp_path)
    assert (len(whole), whole.left_out) == (8, [])
    for found, example in zip(open_source(tmp_path / "train"), examples, strict=True):
        for cell in example.table.cells:
            cell.header = cell.row == 0
        assert found.table == example.table


def test_the_text_around_a_voc_table_is_cut_away(tmp_path):
    example = grid(["a", "b"], ["1", "2"])
    expected = structure(example.table)
    example.image = np.pad(example.image, ((0, 40), (0, 0)), constant_values=255)
    example.image[52:60, 10:60:2] = 0
    example.table.words.append(Word("Source", (10, 52, 60, 60)))
    found = open_source(write_voc(tmp_path, "train", "a", example))[0]
    assert (structure(found.table), found.image.shape) == (expected, (52, 152))


def test_dot_leaders_are_taken_out_of_voc_text_and_counted(tmp_path, capsys):
    example = grid(["Net", "12", "."], ["Tax", "3", "4"])
    expected = structure(example.table)
    example.table.words[1:1] = [Word(".", (left, 11, left + 2, 21)) for left in (25, 29, 33, 37, 41, 45, 77)]
    example.image[19:21, 25:79:4] = 0
    found = open_source(annotation := write_voc(tmp_path, "train", "a", example))[0].table
    assert [cell.text for cell in found.cells] == ["Net", "12", ".", "Tax", "3", "4"]
    assert structure(found) == expected
    assert main(["check", str(annotation)]) == 0
    assert "1 with dot leaders" in capsys.readouterr().out


@pytest.mark.parametrize("shape", [(4, 2), (8,), (1, 4, 2)])
def test_a_ppocrlabel_export_has_four_corners_and_no_header(tmp_path, shape):
    example = grid(["a", "b"], ["1", "2"])
    path = append_pubtabnet(tmp_path, ".", "a", example)
    html = json.loads(path.read_text())["html"]
    path.unlink()
    html["structure"]["tokens"] = [token for token in html["structure"]["tokens"] if "thead" not in token]
    for cell in html["cells"]:
        cell["bbox"] = np.array(cell["bbox"])[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(shape).tolist()
    (tmp_path / "gt.txt").write_text(json.dumps({"filename": "a.png", "html": html}))
    (tmp_path / "fileState.txt").write_text("a.png\t1\n")
    for source in (open_source(tmp_path), open_source(tmp_path / "gt.txt")):
        (found,) = source
        assert (found.table.words, source.left_out) == (example.table.words, [])
        assert {cell.header for cell in found.table.cells} == {None}


def test_pubtabnet_gives_spans_and_keeps_to_the_named_split(tmp_path):
    examples = [random_example(seed) for seed in range(6)] + [grid(["", "a"], ["<", "b"])]
    append_pubtabnet(tmp_path, "val", "other", examples[0])
    for number, example in enumerate(examples):
        append_pubtabnet(tmp_path, "train", str(number), example)
    whole, train = open_source(tmp_path), open_source(tmp_path / "train")
    assert (len(whole), whole.left_out, train.left_out) == (8, [], [])
    for found, example in zip(train, examples, strict=True):
        cells = example.table.cells
        assert structure(found.table) == [(c.text, (c.row, c.col, c.rowspan, c.colspan)) for c in cells if c.text]
        assert [cell.header for cell in found.table.cells] == [cell.row == 0 for cell in cells]


def test_a_wrapped_pubtabnet_cell_becomes_a_phrase_a_line(tmp_path):
    example = grid(["one two"], ["six"])
    example.table.cells = [Cell(0, 0, text="one two six")]
    example.table.words[-1].cell = 0
    words = open_source(append_pubtabnet(tmp_path, "train", "a", example))[0].table.words
    assert [(word.text, word.box) for word in words] == [("one two", (9, 11, 38, 21)), ("six", (9, 31, 22, 41))]
