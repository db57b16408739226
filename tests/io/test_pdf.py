from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

from page_pictures import HEIGHT, WIDTH, embedded, pdf, picture, report_page, table, text
from pdf_words import seen, seen_on
from tablegraph.io import page as page_module
from tablegraph.io.documents import open_document
from tablegraph.io.pdf.document import MOST_RENDERED_PIXELS
from tablegraph.io.preview import page_count, page_image, running_text
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.pdf import render_page


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", ["", "/CropBox[50 300 500 700]"])
def test_word_boxes_are_tight_on_the_ink_as_shown(rotate, crop):
    with open_document(pdf(text(100, 200, "Hedgehog"), page_keys=f"/Rotate {rotate}{crop}")) as document:
        page = document.page(1)
        words = seen_on(page)
    rows, columns = np.nonzero(page.image < 160)
    ink = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / page.scale
    assert [word.text for word in words] == ["Hedgehog"]
    assert words[0].box == pytest.approx(ink, abs=1.2)
    assert page.text.turns == rotate // 90


def test_text_outside_the_crop_box_is_left_out():
    content = pdf(text(100, 200, "shown") + text(100, 700, "cut"), page_keys="/CropBox[50 300 500 700]")
    assert [word.text for word in seen(content)] == ["shown"]


def test_a_user_unit_scales_sizes_and_boxes():
    plain, doubled = (seen(pdf(text(100, 200, "Hedgehog"), page_keys=keys)) for keys in ("", "/UserUnit 2"))
    assert doubled[0].box == pytest.approx(2 * np.array(plain[0].box), abs=0.5)
    assert render_page(pdf(b"", page_keys="/UserUnit 2"), 1, 0.5).shape == (HEIGHT, WIDTH)


def test_a_preview_keeps_the_watermark_that_extraction_leaves_out():
    content = pdf(text(9, 9, "Head") + b"0.7 g BT /F 80 Tf .7 .7 -.7 .7 150 200 Tm (DRAFT) Tj ET")
    with open_document(content) as document:
        assert document.page(1).image[100:].min() == 255
    assert page_image(content, 1)[0][100:].min() < 200


def test_a_part_of_a_page_may_run_another_way():
    sideways = b"BT /F 10 Tf 0 1 -1 0 300 100 Tm (Income and spending) Tj ET"
    with open_document(pdf(report_page() + sideways)) as document:
        layer = document.page(1).text
        boxes = np.array([(0, 0, WIDTH, HEIGHT), (280, 580, 320, 700), (0, 0, 9, 9)])
        assert [layer.turns_in(box) for box in boxes] == [0, 3, 0]


def test_running_text():
    assert list(running_text(pdf(text(9, 9, "one"), text(9, 9, "two")))) == ["one", "two"]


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
        found = [seen_on(document.page(n + 1))[0].text for n in range(document.page_count)]
    assert found == [f"page{n}" for n in range(45)]


def test_threads_may_read_at_once():
    files = [pdf(text(9, HEIGHT - 9, f"file{n}"), size=(60, 30)) for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert [words[0].text for words in pool.map(seen, files)] == [f"file{n}" for n in range(40)]


def test_a_pdf_is_known_by_its_content(tmp_path):
    (tmp_path / "résumé 表.dat").write_bytes(pdf(b"", b""))
    assert page_count(tmp_path / "résumé 表.dat") == 2


def test_an_encrypted_file_opens_with_its_password_alone():
    canvas = Canvas(None, encrypt="sesame")
    canvas.drawString(100, 600, "1,204")
    content = canvas.getpdfdata()
    with pytest.raises(InputError, match="encrypted.*--password"):
        page_count(content)
    with pytest.raises(InputError, match="password is wrong"):
        page_count(content, "barley")
    with open_document(content, "sesame") as document:
        assert [word.text for word in seen_on(document.page(1))] == ["1,204"]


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
        seen(pdf(table(100, 200)))
