"""Tesseract as the OCR stage. Debian's packages are tesseract-ocr and tesseract-ocr-ara."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tablegraph.ocr import open_ocr
from tablegraph_data.errors import UsageError
from tablegraph_data.generator.fonts import packaged_font, visual_order

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def ruled(rows):
    path = packaged_font("matplotlib/mpl-data/fonts/ttf/DejaVuSans")
    font = ImageFont.truetype(path, 28, layout_engine=ImageFont.Layout.BASIC)
    canvas = Image.new("L", (520, 60 * len(rows) + 20), 255)
    pen = ImageDraw.Draw(canvas)
    for row, texts in enumerate(rows):
        for col, text in enumerate(texts):
            pen.rectangle((10 + 250 * col, 10 + 60 * row, 260 + 250 * col, 70 + 60 * row), outline=0, width=2)
            pen.text((30 + 250 * col, 22 + 60 * row), visual_order(text), font=font, fill=0)
    return np.array(canvas)


@needs_tesseract
@pytest.mark.parametrize(
    ("language", "rows"),
    [
        (None, [["Region", "Units"], ["North", "1,204"]]),
        ("ara", [["المدينة", "السعر"], ["القاهرة", "دمشق"], ["الرياض", "1250"], ["بغداد", "75"]]),
    ],
)
def test_each_word_is_found_in_its_cell(language, rows):
    try:
        ocr = open_ocr("tesseract", language)
    except UsageError:
        pytest.skip(f"Tesseract lacks {language}")
    places = {word.text: (word.box[1] // 60, word.box[0] // 250) for word in ocr.read(ruled(rows))}
    assert places == {text: (row, col) for row, texts in enumerate(rows) for col, text in enumerate(texts)}
    assert ocr.read(np.full((30, 30), 255, np.uint8)) == []


@needs_tesseract
def test_a_missing_language_names_the_remedy():
    with pytest.raises(UsageError, match="tesseract-ocr-xyz"):
        open_ocr("tesseract", "eng+xyz")


def test_a_missing_program_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="apt install tesseract-ocr"):
        open_ocr("tesseract")


def test_a_language_needs_tesseract():
    with pytest.raises(UsageError, match="--ocr-engine tesseract"):
        open_ocr("builtin", "ara")
