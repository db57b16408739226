"""The shipped model with its decoder: rules, words outside the table, and given columns."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from structure_pictures import HEIGHT, MARGIN, WIDTH, draw, picture, write
from tablegraph.structure import StructureModel
from tablegraph.structure import model as model_module
from tablegraph.structure.drawing import Drawing
from tablegraph.structure.features import prepare
from tablegraph.structure.frame import find_frame
from tablegraph.structure.outside import find_outside
from tablegraph.structure.text import reading_order
from tablegraph_data.images import read_image
from tablegraph_data.labels import read_labels
from tablegraph_data.table import Word, box_array

FIXTURES = Path(__file__).parent.parent / "fixtures"
SALES = ["Region|Units|Unit price", "North|120|3.50", "South|85|4.25", "East|240|2.10", "West|66|7.80"]


@pytest.fixture(scope="module")
def model():
    return StructureModel()


def random_grid(seed, rows, columns):
    """Runs of merged slots in the first columns. The last column shows every row."""
    random = np.random.default_rng(seed)
    slots = random.integers(10, 9999, (rows, columns)).astype(str)
    slots[0] = [f"Head{col}" for col in range(columns)]
    slots[2:, :-1][random.random((rows - 2, columns - 1)) < [0.9, 0.7, *[0.1] * (columns - 3)]] = "^"
    return ["|".join(row) for row in slots]


@pytest.mark.parametrize("seed", range(8))
def test_a_ruled_cell_spans_all_the_rows_beside_it(model, seed):
    rows = random_grid(seed, 16, 4)
    assert picture(model.predict(*draw(rows))) == rows


def test_ruled_spans_are_whole_in_a_table_of_many_windows(model, monkeypatch):
    monkeypatch.setattr(model_module, "WINDOW_WORDS", 60)
    rows = random_grid(0, 70, 4)
    assert picture(model.predict(*draw(rows))) == rows


@pytest.mark.parametrize(
    "rows",
    [
        ["Item||Price", "Bolt||0.40", "Nut||0.15"],
        ["|Item|Price|", "|Bolt|0.40|", "|Nut|0.15|"],
        ["Item|Qty|Price", "Bolt|2|0.40", "||", "||", "Total|<|0.80"],
        ["Name|Date|Signature", "||", "||", "||"],
        ["Item|Size|<", "^|Wide|High", "Box|4|", "Tin|9|"],
    ],
)
def test_blank_ruled_rows_and_columns_are_kept(model, rows):
    assert picture(model.predict(*draw(rows))) == rows


def test_a_form_without_words_is_its_grid(model):
    table = model.predict(draw(["||"] * 4)[0], [])
    assert (picture(table), table.words) == (["||"] * 4, [])
    assert table.box == pytest.approx((MARGIN, MARGIN, MARGIN + 3 * WIDTH, MARGIN + 4 * HEIGHT), abs=3)
    assert not model.predict(np.full((90, 90), 255, np.uint8), []).cells


@pytest.mark.parametrize("gap", [3, 7, 60])
def test_a_second_frame_adds_no_row_or_column(model, gap):
    image, words = draw(SALES)
    cv2.rectangle(image, (MARGIN - gap,) * 2, (image.shape[1] - MARGIN + gap, image.shape[0] - MARGIN + gap), 0)
    assert picture(model.predict(image, words)) == SALES


def test_rows_that_are_ruled_only_in_groups_still_part(model):
    rows = [*SALES, "Central|19|", "Islands|7|1.10"]
    rows = [f"{row}|{note}" for row, note in zip(rows, ["Note", "", "", "", "", "late", ""], strict=True)]
    image, words = draw(rows, ruled=False)
    for col in range(4):
        for top, bottom in ((0, 1), (1, 3), (3, 7)):
            corner = MARGIN + WIDTH * col, MARGIN + HEIGHT * top
            cv2.rectangle(image, corner, (corner[0] + WIDTH, MARGIN + HEIGHT * bottom), 0)
    assert picture(model.predict(image, words)) == rows


@pytest.mark.parametrize("ruled", [True, False])
def test_a_caption_and_a_note_are_left_out_but_not_lost(model, ruled):
    image, words = draw(SALES, ruled)
    around = write(image, "Table 3. Sales by region in the first half of the year", MARGIN, MARGIN - 25)
    around += write(image, "Source: company accounts", MARGIN, image.shape[0] - MARGIN + 30)
    table = model.predict(image, words + around)
    assert picture(table) == SALES
    assert {word.box for word in table.words if word.cell is None} == {word.box for word in around}


@pytest.mark.parametrize(
    ("logits", "outside"),
    [
        ([[9, 9], [-9, -9], [9, 9]], [0, 1, 4, 5]),
        ([[9, 0], [-9, -9], [-9, -9]], [0, 1]),  # a line goes as a whole
        ([[-9, -9], [9, 9], [-9, -9]], []),  # and never from the middle
        ([[0.5, 0.5], [-9, -9], [-9, -9]], []),  # in doubt it stays
        ([[9, 9], [9, 9], [9, 9]], [0, 1, 2, 3, 4]),  # something is always left
    ],
)
def test_only_the_rim_of_a_table_can_be_left_out(logits, outside):
    boxes = np.float32([(5 * col, 2 * row, 5 * col + 3, 2 * row + 1) for row, col in np.ndindex(3, 2)])
    assert np.flatnonzero(find_outside(np.float32(logits).ravel(), boxes)).tolist() == outside


@pytest.mark.parametrize(
    ("borders", "expected"),
    [
        ([2], ["Region Units|Unit price", "North 120|3.50"]),
        ([2, 1, 1], SALES[:2]),
        ([1, 1.7, 2, 3.5], ["Region|Units||Unit price|", "North|120||3.50|"]),
        ([1, 2, 2.31], ["Region|Units|Unit|price", "North|120|3.50|"]),
    ],
)
def test_given_columns_overrule_the_model(model, borders, expected):
    table = model.predict(*draw(SALES, ruled=False), columns=[MARGIN + WIDTH * border for border in borders])
    assert picture(table)[:2] == expected


def test_a_title_is_not_cut_at_given_columns(model):
    rows = [*SALES[:3], "All the regions that opened this year||", *SALES[3:]]
    table = model.predict(*draw(rows, ruled=False), columns=[MARGIN + WIDTH, MARGIN + 2 * WIDTH])
    assert picture(table)[3].startswith("All the regions that opened this year|<")


def test_ink_that_nothing_read_makes_its_cell_unsure(model):
    image, words = draw(SALES)
    table = model.predict(image, [replace(w, text="", confidence=0.2) if w.text == "85" else w for w in words])
    assert [(cell.row, cell.col, cell.text) for cell in table.cells if cell.confidence < 0.5] == [(2, 1, "")]


def test_feature_version_2_is_pinned():
    """Models keep the inputs that they were trained with. What version 2 shares with 1 is pinned with that."""
    prepared = FIXTURES / "version1" / "prepared"
    words = read_labels(prepared / "table.json")[0].words
    inputs = prepare(
        Drawing(read_image(prepared / "table.png"), find_frame(box_array(words))), [w.text for w in words], 2
    )
    with np.load(FIXTURES / "version2" / "inputs.npz") as pinned:
        np.testing.assert_allclose(inputs["traits"], pinned["traits"], atol=0.02)
        assert np.abs(inputs["image"].astype(int) - pinned["image"]).mean() < 0.1


def test_a_tall_mark_beside_several_lines_does_not_mix_them():
    lines = [["Please", "send", "copies"], ["of", "your", "invoice"], ["by", "Monday", "noon"]]
    words = [
        Word(text, (60 * place, 14 * line, 60 * place + 50, 14 * line + 10))
        for line, texts in enumerate(lines)
        for place, text in enumerate(texts)
    ]
    words.append(Word("}", (200, 0, 210, 38)))
    assert [words[index].text for index in reading_order(words) if index < 9] == sum(lines, [])
