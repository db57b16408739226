from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from page_pictures import HEIGHT, WIDTH, embedded, pdf, picture, report_page, table, text
from tablegraph.io import page as page_module
from tablegraph.io.documents import open_document
from tablegraph.io.pdf import MOST_RENDERED_PIXELS
from tablegraph.io.preview import page_count, page_image
from tablegraph.io.text_layer import in_logical_order
from tablegraph.io.visible_words import UNKNOWN
from tablegraph_data.errors import InputError, UsageError


def layer(content):
    with open_document(content) as document:
        page = document.page(1)
        return page, page.text.read_words()


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", ["", "/CropBox[50 300 500 700]"])
def test_word_boxes_are_tight_on_the_ink_as_shown(rotate, crop):
    page, words = layer(pdf(text(100, 200, "Hedgehog"), page_keys=f"/Rotate {rotate}{crop}"))
    rows, columns = np.nonzero(page.image < 160)
    ink = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / page.scale
    assert [word.text for word in words] == ["Hedgehog"]
    assert words[0].box == pytest.approx(ink, abs=1.2)
    assert page.text.turns == rotate // 90


def test_text_outside_the_crop_box_is_left_out():
    content = pdf(text(100, 200, "shown") + text(100, 700, "cut"), page_keys="/CropBox[50 300 500 700]")
    assert [word.text for word in layer(content)[1]] == ["shown"]


def test_leaders_and_letter_spacing_part_words():
    content = text(72, 100, "Total..........12.5 . . . . . 7 ...") + b"BT /F 10 Tf 30 Tc 72 600 Td (48) Tj ET"
    assert [word.text for word in layer(pdf(content))[1]] == ["Total", "12.5", "7", "...", "4", "8"]


@pytest.mark.parametrize("meaning", ["<21> <7a> <e021>", "<21> <7a> <0022>"], ids=["private use", "shifted"])
def test_a_wrong_character_map_is_noticed(meaning):
    _, words = layer(pdf(report_page(), to_unicode=meaning))
    assert set("".join(word.text for word in words)) == {UNKNOWN}


@pytest.mark.parametrize(("shown", "logical"), [("دمحم", "محمد"), ("١٢٣", "١٢٣"), ("12.5", "12.5"), ("--", "--")])
def test_right_to_left_letters_are_put_in_reading_order(shown, logical):
    assert in_logical_order(shown) == logical


def test_what_was_typed_into_a_form_is_read():
    field = "/Annots[<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(2,310)/F 4/DA(/F 10 Tf 0 g)/Rect[194 539 270 555]>>]"
    form = b"/Catalog/AcroForm<</Fields[]/NeedAppearances true/DR<</Font<</F 3 0 R>>>>>>"
    _, words = layer(pdf(text(100, 250, "Income"), page_keys=field).replace(b"/Catalog", form))
    assert [word.text for word in words] == ["Income", "2,310"]


def test_a_scan_is_rendered_pixel_for_pixel():
    scan = picture(table(100, 200), 1.5)
    image, scale = page_image(pdf(embedded(scan, (0, 0, WIDTH, HEIGHT))), 1)
    assert scale == 1.5
    assert np.array_equal(image, scan)


def test_a_huge_page_stays_within_the_pixel_limit():
    image, scale = page_image(pdf(text(100, 200, "poster"), size=(14_400, 14_400)), 1)
    assert 0.9 * MOST_RENDERED_PIXELS < image.size < 1.01 * MOST_RENDERED_PIXELS
    assert scale == image.shape[1] / 14_400


def test_a_long_document_keeps_its_pages_apart():
    with open_document(pdf(*(text(9, HEIGHT - 9, f"page{n}") for n in range(45)), size=(60, 30))) as document:
        found = [document.page(n + 1).text.read_words()[0].text for n in range(document.page_count)]
    assert found == [f"page{n}" for n in range(45)]


def test_threads_may_read_at_once():
    files = [pdf(text(9, HEIGHT - 9, f"file{n}"), size=(60, 30)) for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert [words[0].text for _, words in pool.map(layer, files)] == [f"file{n}" for n in range(40)]


def test_a_pdf_is_known_by_its_content(tmp_path):
    (tmp_path / "résumé 表.dat").write_bytes(pdf(b"", b""))
    assert page_count(tmp_path / "résumé 表.dat") == 2


def test_an_encrypted_file():
    key = "<" + "ab" * 32 + ">"
    with pytest.raises(InputError, match="encrypted.*password"):
        page_count(pdf(b"", trailer=f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>"))


@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", pdf(report_page())[:60]])
def test_a_damaged_file(tmp_path, content):
    (tmp_path / "report.PDF").write_bytes(content)
    with pytest.raises(InputError, match=r"report\.PDF is damaged"):
        page_count(tmp_path / "report.PDF")


def test_a_damaged_page():
    with pytest.raises(InputError, match="damaged page 2"):
        page_image(pdf(b"", b"").replace(b"7 0 R]", b"0 0 R]"), 2)


def test_other_sources(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        page_count(tmp_path / "missing.pdf")
    with pytest.raises(UsageError, match="a list cannot be read"):
        page_count(["scan.png"])


def test_too_many_words(monkeypatch):
    monkeypatch.setattr(page_module, "MAX_WORDS", 10)
    with pytest.raises(InputError, match="limit of 10 words"):
        layer(pdf(table(100, 200)))
