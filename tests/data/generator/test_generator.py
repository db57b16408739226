import gzip
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from tablegraph.cli import main
from tablegraph_data.boxes import count_blank
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.generator import degradation, fonts, look, ocr_faults
from tablegraph_data.generator.conventions import compact, settle, shown_spans
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.layout import lay_out
from tablegraph_data.generator.settings import STYLE_NAMES, GeneratorConfig
from tablegraph_data.generator.styles import STYLES
from tablegraph_data.geometry import centred_in, hull
from tablegraph_data.images import read_image
from tablegraph_data.labels import read_labels
from tablegraph_data.table import Cell, Word, box_array

# Nothing but words leaves ink.
BARE = {
    "ruling": (look.NO_RULES,),
    **dict.fromkeys(("total_rules", "leader"), ("",)),
    **dict.fromkeys(("head_fill", "stripe_fill", "section_fill", "body_fill", "column_fill"), (255,)),
}


def generator(style=None, **settings):
    return Generator(GeneratorConfig(**({"styles": {style: 1}} if style else {}), **settings))


def assert_valid(example):
    table, (height, width) = example.table, example.image.shape
    slots = [
        (row, col)
        for cell in table.cells
        for row in range(cell.row, cell.row + cell.rowspan)
        for col in range(cell.col, cell.col + cell.colspan)
    ]
    assert len(slots) == len(set(slots)), example.origin
    assert {cell.row for cell in table.cells} == set(range(table.shape[0])), example.origin
    assert {cell.col for cell in table.cells} == set(range(table.shape[1])), example.origin
    assert {word.cell for word in table.words} - {None} == set(range(len(table.cells))), example.origin
    assert all(cell.rowspan > 0 and cell.colspan > 0 and cell.header in (True, False) for cell in table.cells)
    for word in table.words:
        left, top, right, bottom = word.box
        assert 0 <= left < right <= width and 0 <= top < bottom <= height, example.origin
        if word.cell is not None:
            cell = table.cells[word.cell].box
            assert left < cell[2] and right > cell[0] and top < cell[3] and bottom > cell[1], example.origin


def assert_boxes_fit_ink(image, boxes, slack):
    """No dark pixel lies more than `slack` outside the boxes, and nearly every box holds some."""
    paper = np.median(image)
    covered, inked = np.zeros(image.shape, bool), []
    for left, top, right, bottom in boxes:
        rows = slice(max(0, int(top - slack)), int(np.ceil(bottom + slack)))
        cols = slice(max(0, int(left - slack)), int(np.ceil(right + slack)))
        covered[rows, cols] = True
        inked.append(image[rows, cols].min() < paper - 20)
    assert not (image[~covered] < paper * 0.6).any()
    assert np.mean(inked) > 0.95


@pytest.fixture
def bare(monkeypatch):
    def bare_generator(name, traits=None, **settings):
        style = STYLES[name]
        changed = replace(style, traits={**style.traits, **BARE, **(traits or {})}, stray_share=0, clean=True)
        monkeypatch.setitem(STYLES, name, changed)
        return generator(name, **settings)

    return bare_generator


def test_the_config_and_the_code_list_the_same_styles():
    assert set(STYLES) == set(STYLE_NAMES)


@pytest.mark.parametrize("style", STYLE_NAMES)
def test_every_style_gives_valid_grids(style):
    tables = generator(style, ocr_fault_share=0.5)
    for seed in range(10):
        assert_valid(tables.generate(seed))


@pytest.mark.parametrize("style", ["statistics", "typewritten", "scientific", "merged"])
def test_no_draft_has_entries_that_collide_or_leave_it(style):
    """Drafts are cheap, so this reaches rare mixes of kinds, such as spanning labels in a folded table."""
    for seed in range(600):
        draft = STYLES[style].content(Dice(seed))
        assert len(draft.taken_slots(draft.rows)) == sum(entry.rowspan * entry.colspan for entry in draft.entries)
        assert all(entry.row + entry.rowspan <= draft.rows for entry in draft.entries), seed


@given(st.integers(0, 2**64))
@settings(max_examples=40)
def test_any_seed_gives_a_valid_grid(seed):
    assert_valid(generator(scan_share=1, ocr_fault_share=1).generate(seed))


def test_a_seed_fixes_the_example_whatever_came_before():
    first = [generator().generate(seed) for seed in range(12)]
    fonts.load_face.cache_clear()
    for seed in reversed(range(12)):
        again = generator().generate(seed)
        assert np.array_equal(again.image, first[seed].image) and again.table == first[seed].table
    assert len({example.image.tobytes() for example in first}) == 12


@pytest.mark.parametrize("kind", ["tight", "line", "ocr"])
@pytest.mark.parametrize("style", ["scientific", "typewritten", "right_to_left", "cjk"])
def test_boxes_cover_their_ink_exactly(bare, style, kind):
    tables = bare(style, {"turned_heads": (True, False)} if style == "scientific" else {}, word_boxes=kind)
    for seed in range(4):
        example = tables.generate(seed)
        assert_boxes_fit_ink(example.image, box_array(example.table.words), slack=0)


@pytest.mark.parametrize("movement", [*dict.fromkeys(filter(None, degradation.MOVEMENTS)), degradation.shear])
def test_boxes_cover_their_ink_after_every_distortion(bare, movement):
    tables = bare("office", word_boxes="tight")
    # Specks are the one blemish that is meant to put ink outside the boxes.
    blemishes = [degradation.bitonal, degradation.heavy_ink, *degradation.BLEMISHES]
    for seed, blemish in enumerate(blemish for blemish in blemishes if blemish is not degradation.speckle):
        example, dice = tables.generate(seed), Dice(seed)
        image, boxes = degradation.warp(example.image, box_array(example.table.words), movement(dice, example.image))
        assert_boxes_fit_ink(image, boxes, slack=0.5)
        assert_boxes_fit_ink(blemish(dice, image), boxes, slack=1)


def test_a_generated_sheared_table_keeps_its_boxes_on_the_ink(bare):
    example = bare("paper4", word_boxes="tight").generate(3)
    assert_boxes_fit_ink(example.image, box_array(example.table.words), slack=0.5)
    with pytest.raises(AssertionError):
        assert_boxes_fit_ink(example.image, box_array(example.table.words) + 2, slack=0.5)


def test_the_kinds_of_word_box_differ():
    def heights(kind):
        boxes = box_array(generator("paper1", word_boxes=kind).generate(1).table.words)
        return boxes[:, 3] - boxes[:, 1]

    assert np.ptp(heights("line")) < 1 < np.ptp(heights("tight"))
    assert heights("tight").mean() < min(heights("line").mean(), heights("ocr").mean())


@pytest.mark.parametrize(("style", "has_spans"), [("paper1", False), ("paper2", False), ("paper3", True)])
def test_the_papers_categories_have_its_sizes(style, has_spans):
    for seed in range(10):
        table = generator(style).generate(seed).table
        assert 5 <= table.shape[0] <= 17 and 3 <= table.shape[1] <= 9
        assert all(1 <= len(cell.text.split()) <= 2 for cell in table.cells)
        assert any(cell.colspan > 1 and cell.header for cell in table.cells) == has_spans
        assert any(cell.rowspan > 1 and not cell.header for cell in table.cells) == has_spans


def labelled_spans(**traits):
    draft = Draft(3, [Entry(0, 1, "Sales", colspan=2)], rows=1, header_rows=2)
    draft.add_row(["Region", "2019", "2020"])
    draft.add_section("Europe")
    draft.group_starts.add(3)
    draft.entries.append(Entry(3, 0, "North", rowspan=2))
    draft.add_row(["", "1", "2"])
    draft.add_row(["", "3", "4"])
    preferred = {"merges": True, "section_align": "across", "group_valign": "top", **traits}
    chosen = look.choose_look(Dice(0), {name: (value,) for name, value in preferred.items()}, 0)
    settle(draft, chosen)
    layout = lay_out(Dice(0), draft, chosen, fonts.find_families([])["sans"][0])
    spans = zip(draft.entries, shown_spans(draft, chosen, layout), strict=True)
    return {entry.text: (len(rows), len(cols)) for entry, (rows, cols) in spans if len(rows) * len(cols) > 1}


def test_spans_are_labelled_only_where_the_look_shows_them():
    heads = {"Sales": (1, 2), "Region": (2, 1), "North": (2, 1)}
    assert labelled_spans(ruling=look.NO_RULES) == heads
    assert labelled_spans(ruling=look.NO_RULES, section_align="centre") == {**heads, "Europe": (1, 3)}
    assert labelled_spans(ruling=look.GRID) == {**heads, "Europe": (1, 3)}
    assert labelled_spans(ruling=look.GRID, merges=False, section_align="left") == {"Sales": (1, 2)}


@pytest.mark.parametrize("style", ["invoice", "scientific", "right_to_left"])
def test_text_around_a_table_is_in_no_cell_and_lies_on_its_ink(style):
    tables = generator(style, surrounded_share=1, scan_share=0, ocr_fault_share=0, word_boxes="tight")
    surrounded = 0
    for seed in range(8):
        example = tables.generate(seed)
        inside = hull(box_array([word for word in example.table.words if word.cell is not None]))
        around = box_array([word for word in example.table.words if word.cell is None])
        surrounded += len(around) > 0
        assert not centred_in(around, inside).any(), example.origin
        assert not count_blank(around, example.image, contrast=20), example.origin
    assert surrounded > 5


def test_lines_that_no_cell_shows_are_dropped():
    cells = [Cell(0, 1, colspan=3), Cell(2, 2), Cell(4, 3)]
    compact(cells)
    assert cells == [Cell(0, 0, colspan=2), Cell(1, 0), Cell(2, 1)]


def test_phrases_never_bridge_cells_or_lines():
    words = [Word("a", (0, 0, 9, 9), 0), Word("b", (11, 0, 20, 9), 0), Word("c", (22, 0, 30, 9), 1)]
    joined = ocr_faults.phrases(Dice(0), [*words, Word("d", (24, 10, 30, 19), 1)])
    assert [(word.text, word.cell) for word in joined] == [("a b", 0), ("c", 1), ("d", 1)]
    assert joined[0].box == (0, 0, 20, 9)


def corpus_line(rows=200):
    cells = [{"row": 0, "col": col, "text": f"Head{col}", "header": True} for col in range(30)]
    cells += [{"row": row, "col": col, "text": "Quokka"} for row in range(1, rows) for col in range(30)]
    return json.dumps({"cells": cells}).encode()


def test_a_corpus_is_typeset_in_windows_under_its_header(tmp_path):
    (tmp_path / "Real.JSONL.GZ").write_bytes(gzip.compress(b"\xef\xbb\xbf" + corpus_line() + b"\r\n\r\n"))
    tables = generator("web", corpus=[tmp_path], corpus_share=1, ocr_fault_share=0)
    for seed in range(5):
        example = tables.generate(seed)
        assert_valid(example)
        assert example.table.shape[0] <= 70 and example.table.shape[1] <= 20
        assert all(cell.text == (f"Head{cell.col}" if cell.header else "Quokka") for cell in example.table.cells)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"cells": [{"row": -1, "col": 0}]}', "line 1: cells.0.row"),
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", b'{"cells": []}', "no text"),
        ("a.jsonl.gz", gzip.compress(corpus_line(3))[:-20], "cannot read"),
        ("a.txt", b"", "found no .jsonl"),
    ],
)
def test_a_bad_corpus_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        generator("web", corpus=[tmp_path], corpus_share=1).generate(0)


def test_fonts_come_from_the_configs_folders(tmp_path):
    with pytest.raises(InputError, match="not a folder with"):
        generator(fonts=[tmp_path])
    images = []
    for kind in ("mono", "narrow"):
        (tmp_path / kind).mkdir()
        shutil.copy(fonts.find_families([])[kind][0]["regular"], tmp_path / kind / "Own.TTF")
        images.append([generator(fonts=[tmp_path / kind]).generate(seed).image.shape for seed in range(6)])
    assert images[0] != images[1]
    (tmp_path / "broken.ttf").write_text("no font")
    with pytest.raises(InputError, match="broken.ttf"):
        generator(fonts=[tmp_path])


def test_missing_fonts_name_the_extra(monkeypatch):
    fonts.packaged_font.cache_clear()
    monkeypatch.setattr(fonts, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"\.\[train\]"):
        generator()


@pytest.mark.parametrize("styles", [{"finansial": 1}, {"web": 0}, {"web": -1}, {}])
def test_wrong_styles_are_refused(styles):
    with pytest.raises(ValidationError):
        GeneratorConfig(styles=styles)


def test_the_command_refuses_the_recognisers_config_unless_it_is_told_what_to_write(tmp_path, capsys):
    config = tmp_path / "config.yaml"
    config.write_text("task: text\n")
    command = ["generate", "--count", "1", "-o", str(tmp_path / "out"), "--config", str(config)]
    assert main(command) == 2
    assert "Add --task" in capsys.readouterr().err and not (tmp_path / "out").exists()
    assert main([*command, "--task", "structure"]) == 0


def test_the_command_writes_labelled_images_and_spares_edited_ones(tmp_path, capsys):
    config = tmp_path / "config.yaml"
    config.write_text("generator:\n  styles: {paper1: 1}\n")
    command = ["generate", "--count", "2", "-o", str(tmp_path / "out"), "--config", str(config)]
    assert main(command) == main(command) == 0
    label = sorted((tmp_path / "out").glob("*.json"))[1]
    example = generator("paper1").generate(1)
    assert np.array_equal(read_image(label.with_suffix(".png")), example.image)
    assert [cell.text for cell in read_labels(label)[0].cells] == [cell.text for cell in example.table.cells]
    label.write_text("corrected")
    assert main(command) == 1
    assert label.read_text() == "corrected" and "already exists" in capsys.readouterr().err
