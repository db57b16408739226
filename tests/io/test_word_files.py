import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.io.word_files import load_words
from tablegraph_data.errors import InputError
from tablegraph_data.table import MAX_WORDS, Word

WORDS = [('"Café', (10, 20, 60, 32)), ("R&D", (100, 20, 140, 32))]
TSV = """level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext
1\t1\t0\t0\t0\t0\t0\t0\t200\t100\t-1\t
4\t1\t1\t1\t1\t0\t10\t20\t130\t12\t-1\t
5\t1\t1\t1\t1\t1\t10\t20\t50\t12\t90.0\t"Café
5\t1\t1\t1\t1\t2\t100\t20\t40\t12\t96.5\tR&D
5\t1\t2\t1\t1\t1\t0\t40\t200\t2\t95\t\x20
"""
HOCR = """<html><body><div class='ocr_page' title='image "a; bbox.png"; bbox 0 0 200 100'><br>
<span class=ocr_line title="bbox 10 20 140 32">
<span class='ocrx_word' title='bbox 10 20 60 32; x_wconf 90'><strong>&quot;Caf</strong>é</span>
<span class='ocrx_word' title='bbox 100 20 140 32'>
  <span class='ocrx_cinfo'>R</span>
  <span class='ocrx_cinfo'>&amp;D</span>
</span></span></div></body></html>"""
ALTO = """<?xml version="1.0"?><alto xmlns="http://www.loc.gov/standards/alto/ns-v3#">
<Description><MeasurementUnit>pixel</MeasurementUnit></Description><Layout><Page WIDTH="200" HEIGHT="100"><TextLine>
<String HPOS="10" VPOS="20" WIDTH="50" HEIGHT="12" WC="0.9" CONTENT="&quot;Café"/><SP/>
<String HPOS="100" VPOS="20" WIDTH="40" HEIGHT="12" CONTENT="R&amp;D"/></TextLine></Page></Layout></alto>"""
LINE_ALTO = re.sub(r'HPOS.*HEIGHT="12"', "", ALTO).replace(
    "<TextLine>", '<TextLine HPOS="10" VPOS="20" WIDTH="130" HEIGHT="12">'
)
ENTRIES = [{"text": text, "box": box} for text, box in WORDS]
FILES = {
    "ours": json.dumps(ENTRIES, ensure_ascii=False),
    "label": json.dumps({"version": 1, "tables": [{"cells": [], "words": [{**e, "cell": 0} for e in ENTRIES]}]}),
    "table transformer": json.dumps([{"bbox": box, "text": text, "span_num": 0} for text, box in WORDS]),
    "wrapped": json.dumps({"words": ENTRIES}),
    "tsv": TSV,
    "tsv saved again": TSV.replace('"Café', '"""Café"'),
    "tsv with semicolons": TSV.replace('"Café', '"""Café"').replace("\t", ";").replace("level", "LEVEL"),
    "tsv reordered": "\n".join("\t".join(line.split("\t")[::-1]) for line in TSV.split("\n")),
    "hocr": HOCR,
    "hocr of kraken": HOCR.replace("; x_wconf 90", ", x_confs 0.9 0.8").replace('"; bbox', '", bbox'),
    "hocr with Tesseract's choices": HOCR.replace(
        "é</span>", "é<span id='lstm_choices_1_1'><span id='choice_1_1'>C</span><span>G</span></span></span>"
    ),
    "hocr with alternatives": HOCR.replace("é<", "<span class=alternatives><ins>é</ins><del>e</del></span><"),
    "alto": ALTO,
    "alto with boxes for lines and spaces": LINE_ALTO.replace("<SP/>", '<SP HPOS="60" WIDTH="40"/>'),
}
GRID = [(x, y, x + 40, y + 10) for x in range(20, 400, 100) for y in range(20, 200, 40)]


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "words").write_bytes(text.encode(encoding))
        return load_words(tmp_path / "words")

    return load


def boxed(boxes):
    return load_words([Word("a", box) for box in np.array(boxes, float).tolist()])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_words(load, kind, encoding):
    words = load(FILES[kind].replace("\n", "\r\n"), encoding).for_page(1, 200, 100)
    assert [(word.text, word.box, word.cell) for word in words] == [(*word, None) for word in WORDS]


@pytest.mark.parametrize("text", [TSV, HOCR, ALTO])
def test_the_stated_page_size_refuses_another_image_and_scales_to_a_pdf(load, text):
    with pytest.raises(InputError, match="made for a page of 200 x 100, but this one is 400 x 200"):
        load(text).for_page(1, 400, 200)
    word = load(text).for_page(1, 100, 50, rescale=True)[0]
    assert (word.box, word.confidence) == ((5, 10, 30, 16), 0.9)


def test_alto_with_no_unit_is_not_in_pixels(load):
    unstated = ALTO.replace("<MeasurementUnit>pixel</MeasurementUnit>", "")
    assert load(unstated).for_page(1, 400, 200)[0].box == (20, 40, 120, 64)


def test_words_that_share_the_box_of_their_line_are_parted_at_the_gaps_in_its_ink(load):
    image = np.full((100, 200), 255, np.uint8)
    image[22:30, 10:30] = image[22:30, 33:60] = image[22:30, 100:140] = 0
    assert [word.box for word in load(LINE_ALTO).for_page(1, 200, 100, image=image)] == [box for _, box in WORDS]


def test_alto_in_millimetres_is_scaled(load):
    assert load(ALTO.replace("pixel", "mm10")).for_page(1, 400, 200)[0].box == (20, 40, 120, 64)


@pytest.mark.parametrize("texts", [['"Net', 'sales"'], ['"text"', "b"], ['"""', "b"]])
def test_quotation_marks_from_tesseract_are_text(load, texts):
    words = load(TSV.replace('"Café', texts[0]).replace("R&D", texts[1])).for_page(1, 200, 100)
    assert [word.text for word in words] == texts


def test_hocr_of_lines_alone(load):
    lines = load("<p class='ocr_line' title='bbox 1 2 90 14'>Net <b>sales</b></p>")
    assert lines.for_page(1, 200, 100) == [Word("Net sales", (1, 2, 90, 14))]


def test_words_keep_to_their_page(load):
    two_pages = load(TSV + "5\t2\t1\t1\t1\t1\t5\t5\t9\t9\t80\tend\n")
    assert [[word.text for word in two_pages.for_page(page, 200, 100)] for page in (2, 3)] == [["end"], []]
    with pytest.raises(InputError, match="no word names its page"):
        load_words(ENTRIES).for_page(2, 200, 100)


def test_a_number_keeps_its_digits(load):
    assert load('[{"text": 1.50, "box": [1.5, 2, 30, 40]}]').for_page(1, 50, 50) == [Word("1.50", (1.5, 2, 30, 40))]


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        (np.array(GRID) * 1.5, "another size of image"),
        (np.array(GRID) / 2, "another size of image"),
        (np.array(GRID) / 400, "fractions"),
        ([(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in GRID], "width and a height"),
        (np.tile(GRID[0], (MAX_WORDS + 1, 1)), "over the limit"),
    ],
)
def test_boxes_that_do_not_belong_are_refused(boxes, cause):
    image = np.full((400, 800), 255, np.uint8)
    for x0, y0, x1, y1 in GRID:
        image[2 * y0 : 2 * y1, 2 * x0 : 2 * x1 : 2] = 0
    assert len(boxed(GRID[:10]).for_page(1, 400, 200, image=image)) == 10
    with pytest.raises(InputError, match=cause):
        boxed(boxes).for_page(1, 400, 200, image=image)


def test_one_box_on_blank_paper_says_nothing_about_the_scale():
    image = np.full((200, 400), 255, np.uint8)
    image[40:60, 40:200:2] = 0
    assert len(boxed([(4, 9, 52, 21)]).for_page(1, 400, 200, image=image)) == 1


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 4), min_size=1, max_size=3))
def test_strays_end_up_inside_the_page(strays):
    words = boxed(GRID + strays).for_page(1, 400, 200)
    assert [word.box for word in words[: len(GRID)]] == GRID
    assert len(words) == len(GRID) + len(strays)
    assert all(0 <= x0 < x1 <= 400 and 0 <= y0 < y1 <= 200 for x0, y0, x1, y1 in (word.box for word in words))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("Net sales", "not a list of words"),
        ("[{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"version": 2, "tables": []}', "newer"),
        ('{"tables": [{"cells": []}]}', "no list of words"),
        ('[{"text": "a"}]', "word 1 is"),
        ('[{"text": "a", "box": [1, 2, NaN, 4]}]', "word 1: a box needs"),
        ('[{"text": "a", "box": "1234"}]', "word 1: a box needs"),
        ('[{"text": "a", "box": [1, 2, 3, 4], "page": 0}]', "Count pages from 1"),
        (TSV.replace("\t50\t", "\tx\t"), "line 4: a box needs"),
        (TSV.replace("\ttext", ""), "no column 'text'"),
        (HOCR.replace("bbox 100 20", "bbox"), "line 4: a box needs"),
        (ALTO[:-20], "not valid XML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause(load, text, cause):
    with pytest.raises(InputError, match=f"words: .*{cause}"):
        load(text)


def test_another_encoding_is_refused_rather_than_guessed(load):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load(TSV, "cp1252")


def test_the_words_of_a_joined_result_keep_their_own_pages(tmp_path):
    words = [{"text": "first", "box": [1, 1, 9, 9]}, {"text": "later", "box": [1, 1, 9, 9], "page": 3}]
    (path := tmp_path / "joined.json").write_text(json.dumps({"tables": [{"page": 2, "words": words}]}))
    pages = load_words(path).pages
    assert {number: [word.text for word in page.words] for number, page in pages.items()} == {
        2: ["first"],
        3: ["later"],
    }
