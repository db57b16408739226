import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

import tablegraph
from page_pictures import (
    HEIGHT,
    ROWS,
    WIDTH,
    cropped_table,
    embedded,
    paragraph,
    pdf,
    picture,
    report_page,
    table,
    table_box,
    text,
    texts,
)
from tablegraph.ocr import WordReader
from tablegraph.preprocess.view import View
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.geometry import centred_in, map_boxes, padded
from tablegraph_data.images import encode_png
from tablegraph_data.table import box_array

BOX = np.array([table_box(100, 200)], float)


@pytest.fixture(scope="module")
def extractor():
    return tablegraph.Extractor()


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(WordReader, "read", lambda *_: pytest.fail("OCR was used"))


def assert_is_the_table(tables, box=BOX):
    (result,) = tables
    assert texts(result) == ROWS
    assert centred_in(box_array(result.words), box[0]).all()
    assert centred_in(np.array([cell.box for cell in result.cells]), padded(box[0], 5, 5)).all()


def lying(image, quarters=0, degrees=0):
    view = View(image, np.diag([2.0, 2, 1])).turned(quarters)
    return view.warped(np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, 0, 1]])) if degrees else view


def test_importing_loads_nothing_heavy():
    code = "import sys, tablegraph; print(*{'numpy', 'cv2', 'onnxruntime', 'pypdfium2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize("rules", ["grid", "across", "none"])
def test_a_pdf_is_read_from_its_text_layer(extractor, no_ocr, rules):
    assert_is_the_table(extractor.extract(pdf(report_page(rules))))


def test_a_sideways_pdf_page_has_boxes_as_shown(extractor, no_ocr):
    shown = np.array([[HEIGHT - BOX[0, 3], BOX[0, 0], HEIGHT - BOX[0, 1], BOX[0, 2]]])
    assert_is_the_table(extractor.extract(pdf(report_page(), page_keys="/Rotate 90")), shown)


def test_hidden_text_stays_out(extractor, no_ocr):
    assert_is_the_table(extractor.extract(pdf(b"1 g " + text(160, 231, "old") + b"0 g " + report_page())))


def test_a_garbled_layer_is_read_by_ocr(extractor):
    assert_is_the_table(extractor.extract(pdf(report_page(), to_unicode="<21> <7a> <0022>")))


def test_a_picture_of_a_table_on_a_page_of_text(extractor):
    content = paragraph(72, 90, 6) + embedded(cropped_table(), padded(BOX[0], 4, 4)) + paragraph(72, 360, 12)
    assert_is_the_table(extractor.extract(pdf(content)))


def test_an_upside_down_scan_with_a_stamp(extractor):
    content = embedded(picture(report_page())[::-1, ::-1], (0, 0, WIDTH, HEIGHT)) + text(72, 770, "Received 12 May")
    assert_is_the_table(extractor.extract(pdf(content)), [WIDTH, HEIGHT, WIDTH, HEIGHT] - BOX[:, [2, 3, 0, 1]])


def test_given_words_of_an_upside_down_table(extractor):
    view = lying(picture(table(100, 200)), 2, 0)
    words = extractor.extract(pdf(table(100, 200)))[0].words
    boxes = map_boxes(box_array(words).astype(float), view.matrix).tolist()
    given = [{"text": word.text, "box": box} for word, box in zip(words, boxes, strict=True)]
    assert texts(extractor.extract(view.image, words=given, cropped=True)[0]) == ROWS


@pytest.mark.parametrize(("quarters", "degrees"), [(0, 9), (1, 0), (3, -4)])
def test_a_scan_however_it_lies(extractor, quarters, degrees):
    view = lying(picture(report_page()), quarters, degrees)
    assert_is_the_table(extractor.extract(view.image), map_boxes(BOX, view.matrix))


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize(("quarters", "degrees"), [(0, 0), (0, -8), (1, 0), (3, 0)])
def test_given_words_keep_their_boxes(extractor, no_ocr, cropped, quarters, degrees):
    content = table(100, 200) if cropped else report_page()
    view = lying(picture(content), quarters, degrees)
    words = extractor.extract(pdf(content))[0].words
    boxes = map_boxes(box_array(words).astype(float), view.matrix).tolist()
    given = [{"text": word.text, "box": box} for word, box in zip(words, boxes, strict=True)]
    (result,) = extractor.extract(view.image, words=given, cropped=cropped)
    assert texts(result) == ROWS
    assert [list(word.box) for word in result.words] == boxes


def test_words_from_a_file_and_an_image_as_bytes(tmp_path):
    (tmp_path / "words.json").write_text(json.dumps([{"text": "Area", "box": [20, 18, 82, 38]}]))
    (result,) = tablegraph.extract(encode_png(cropped_table()), words=tmp_path / "words.json", cropped=True)
    assert result.to_csv().strip() == "Area"


def test_a_cropped_table_needs_no_flag(extractor):
    (found,), (told,) = (extractor.extract(cropped_table("none"), cropped=cropped) for cropped in (False, True))
    assert (found.cells, found.words) == (told.cells, told.words)


def test_prose_and_blank_pages_have_no_table(extractor):
    assert extractor.extract(picture(paragraph(72, 90, 30))) == extractor.extract(pdf(b"")) == []


def test_pages_and_joining(extractor, no_ocr):
    document = pdf(paragraph(72, 90, 9), table(100, 600, ROWS[:3]), table(100, 80, ROWS[:1] + ROWS[3:]))
    assert [result.page for result in extractor.extract(document, pages=[3, 1, 2, 3])] == [2, 3]
    assert [result.page for result in extractor.extract(document, pages=3)] == [3]
    (joined,) = extractor.extract(document, join=True)
    assert joined.to_csv().splitlines()[-1] == 'Central,"1,560","1,402",73'
    assert texts(joined) == ROWS


@pytest.mark.parametrize(("pages", "error"), [([0], UsageError), ("1-2", UsageError), (range(1, 10**12), InputError)])
def test_wrong_pages(extractor, pages, error):
    with pytest.raises(error, match="page"):
        extractor.extract(pdf(b""), pages=pages)


CAPTION = "Table 3. Income and spending by region, in thousands"
NOTES = "Source: the annual accounts of the five regional councils."


@pytest.mark.parametrize("as_input", [pdf, picture])
def test_a_table_has_its_caption_and_notes(extractor, as_input):
    (result,) = extractor.extract(as_input(report_page("across")))
    assert (result.caption, result.notes) == (CAPTION, NOTES)
    assert result.caption_box[3] < result.box[1] < result.box[3] < result.notes_box[3]
    assert result.confidence > 0.9


@pytest.mark.parametrize("as_input", [pdf, picture])
@pytest.mark.parametrize("turn", [b"0 1 -1 0 800 130", b"0 -1 1 0 -250 690"])
def test_a_sideways_table_on_an_upright_page_is_turned(extractor, as_input, turn):
    content = paragraph(72, 70, 8) + b"q %s cm\n" % turn + table(100, 200) + b"Q\n" + paragraph(72, 640, 8)
    (result,) = extractor.extract(as_input(content))
    assert texts(result) == ROWS
    left, top, right, bottom = result.box
    assert bottom - top > 3 * (right - left)


def test_an_area_replaces_the_search(extractor, no_ocr):
    document = pdf(report_page(), report_page())
    (result,) = extractor.extract(document, area=(2, (98, 198, 282, 256)))
    assert (result.page, texts(result)) == (2, [row[:2] for row in ROWS[:3]])
    with pytest.raises(InputError, match="outside page 1"):
        extractor.extract(document, area=(700, 900, 800, 950))


@pytest.mark.parametrize("rotation", [0, 90])
def test_columns_are_in_the_units_of_the_page_as_shown(extractor, no_ocr, rotation):
    (result,) = extractor.extract(pdf(report_page("none"), page_keys=f"/Rotate {rotation}"), columns=[280])
    assert texts(result) == [[" ".join(row[:2]), " ".join(row[2:])] for row in ROWS]


def test_a_scan_is_not_read_with_ocr_turned_off(extractor, no_ocr, caplog):
    assert extractor.extract(picture(report_page()), ocr="never") == []
    assert "no text layer" in caplog.text


class FixedDetector:
    def __init__(self, confidence):
        self.confidence = confidence

    def detect(self, page):
        return [tablegraph.Region(tuple(padded(2 * BOX[0], 6, 6)), self.confidence)]


class FixedOcr:
    def read(self, image):
        slots = [(20 + 180 * column, 20 + 36 * row) for row in range(6) for column in range(4)]
        return [tablegraph.Word(str(number), (x, y, x + 40, y + 14)) for number, (x, y) in enumerate(slots)]


def test_a_users_own_stages_are_used():
    (result,) = tablegraph.Extractor(detector=FixedDetector(0.9), ocr=FixedOcr()).extract(picture(report_page()))
    assert texts(result) == np.arange(24).astype(str).reshape(6, 4).tolist()
    assert (result.confidence, result.caption) == (0.9, None)
    assert centred_in(box_array(result.words), 2 * BOX[0]).all()


@pytest.mark.parametrize(
    ("confidence", "count", "message"),
    [(0.9, 1, ""), (0.6, 1, "may be no table"), (0.4, 0, "give --area 1:194,394,926,622"), (0.1, 0, "")],
)
def test_a_doubtful_table_is_named(caplog, confidence, count, message):
    extractor = tablegraph.Extractor(detector=FixedDetector(confidence), ocr=FixedOcr())
    assert len(extractor.extract(picture(report_page()))) == count
    assert message in caplog.text
    assert bool(message) == bool(caplog.text)
    assert len(extractor.extract(picture(report_page()), min_confidence=0.05)) == 1
