"""Each way in which a text layer differs from what a person sees."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from page_pictures import HEIGHT, ROWS, WIDTH, embedded, pdf, picture, table, text
from pdf_words import NoOcr, seen, seen_on
from tablegraph.io.documents import open_document
from tablegraph.io.pdf.characters import UNKNOWN, meaning
from tablegraph.io.pdf.second_opinion import DOUBT
from tablegraph.io.pdf.words import in_logical_order
from tablegraph.ocr import open_ocr
from tablegraph_data.table import Word

VALUES = sum(ROWS, [])
AREA = (95, 195, 465, 313)  # around table(100, 200)
WITH_A_GAP = [*ROWS[:2], ["Southern", "", "1,876", "112"], *ROWS[3:]]  # 2,310 stood at (196, 249)
TICK = b"1.2 w 200 546 m 203 543 l 209 552 l S\n"  # in that gap


class Says:
    """An OCR engine that gives the same words whatever it sees. Their boxes are in points from the corner of AREA."""

    def __init__(self, *words, confidence=1.0):
        self.words, self.confidence = words, confidence

    def read(self, image):
        scale = image.shape[1] / (AREA[2] - AREA[0])
        boxes = [scale * (np.array([x, y - 8, x + 25, y]) - AREA[:2] * 2) for _, x, y in self.words]
        return [
            Word(word[0], tuple(box), confidence=self.confidence) for word, box in zip(self.words, boxes, strict=True)
        ]


@pytest.fixture(scope="module")
def ocr():
    return open_ocr()


def said(content, ocr=NoOcr, box=None, **options):
    return [word.text for word in seen(pdf(content, **options), ocr, box)]


def doubted(words):
    return [word.text for word in words if word.confidence <= DOUBT]


def cover(x, y, width, shade=1):
    return f"{shade} g {x - 1} {HEIGHT - y - 3} {width} 13 re f 0 g\n".encode()


def clipped(x, y, width, content):
    return f"q {x} {HEIGHT - y - 4} {width} 16 re W n\n".encode() + content + b"Q\n"


def turned(x, y, degrees, words, size=10):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return f"BT /F {size} Tf {cosine:f} {sine:f} {-sine:f} {cosine:f} {x} {HEIGHT - y} Tm ({words}) Tj ET\n".encode()


def with_index(x, y, word, index, rise=3.5, size=6.5):
    return f"q BT /F 10 Tf {x} {HEIGHT - y} Td ({word}) Tj /F {size} Tf {rise} Ts ({index}) Tj ET Q\n".encode()


def scan_with(layer, printed=ROWS):
    return pdf(embedded(picture(table(100, 200, printed), 2.5), (0, 0, WIDTH, HEIGHT)) + b"3 Tr " + layer)


@pytest.mark.parametrize(
    "backdrop",
    [
        b"",
        b"[3 2] 0 d ",
        b"[1 1] 0 d ",
        b"0.8 g 100 556 360 18 re 100 520 360 18 re f 0 g ",
        b"0.1 0.2 0.5 rg 100 484 360 108 re f 1 g ",
        b"0 0.5 0 rg 100 484 360 108 re f 0.98 0 0 rg ",
    ],
    ids=["plain", "dashed", "dotted", "striped", "white on blue", "red on green of the same grey"],
)
def test_a_sound_layer_comes_through_sure_and_without_ocr(backdrop):
    words = seen(pdf(backdrop + table(100, 200)))
    assert [(word.text, word.confidence) for word in words] == [(value, 1) for value in VALUES]


@pytest.mark.parametrize(
    "hidden",
    [
        b"1 g " + text(100, 100, "999") + b"0 g ",
        b"0 g 105 680 1 40 re 120 695 40 1 re f 1 g " + text(100, 100, "99   999") + b"0 g ",
        b"3 Tr " + text(100, 100, "999") + b"0 Tr ",
        text(100, 100, "999") + cover(100, 100, 40),
        text(100, 100, "999") + cover(100, 100, 40, shade=0),
        text(100, 100, "999") + embedded(np.full((4, 4), 200, np.uint8), (90, 80, 150, 110)),
        clipped(0, 0, 1, text(100, 100, "999")),
    ],
    ids=["white", "white over rules", "invisible", "whited out", "blacked out", "under a picture", "clipped away"],
)
def test_text_that_does_not_show_is_left_out(hidden):
    assert said(hidden + text(200, 100, "12"), None) == ["12"]


@pytest.mark.parametrize("new", ["361.75", "361.25", "61.25", "8"])
@pytest.mark.parametrize("old", ["361.25", "South   361.25"])
def test_a_value_that_was_covered_and_typed_again(old, new):
    start = 100 - 34.47 * (old != "361.25")  # so that the figures fall on each other
    content = text(start, 100, old) + cover(100, 100, 40) + text(100, 100, new)
    assert said(content) == [*old.split()[:-1], new]


def test_text_is_cut_where_its_cell_clips_it_and_a_cut_number_is_doubted():
    content = clipped(100, 100, 52, text(100, 100, "Peppermint oil, distilled")) + text(154, 100, "50")
    words = seen(pdf(content + clipped(100, 120, 25, text(100, 120, "1,234,567"))))
    assert sorted(word.text for word in words) == ["1,234", "50", "Peppermint"]
    assert doubted(words) == ["1,234"]


@pytest.mark.parametrize("written", ["Overflowing", "Overflowin"])
def test_a_letter_that_is_cut_in_half_casts_no_doubt_on_its_font(written):
    assert said(text(100, 80, "No") + clipped(100, 100, 44.6, text(100, 100, written))) == ["No", "Overflowin"]


@pytest.mark.parametrize("offset", [(0, 0), (0.3, 0), (0.4, 0.4), (0.9, 0.9)])
def test_a_table_printed_twice_is_read_once(offset):
    assert said(table(100, 200) + table(100 + offset[0], 200 + offset[1], rules="none")) == VALUES


@pytest.mark.parametrize(
    "watermark",
    [
        b"0.85 g " + turned(130, 310, 30, "DRAFT", 70),
        b"1 0 0 rg " + turned(180, 290, 20, "PAID 2024", 30),
        b"0.8 g " + turned(130, 280, 0, "COPY", 70),
        b"0.8 g " + b"".join(turned(x, y, 35, "Jo Smith 2024-05-01", 14) for x in (90, 270) for y in (280, 500)),
    ],
    ids=["diagonal", "a stamp", "level", "tiled"],
)
def test_a_watermark_is_no_text(watermark):
    assert said(b"q " + watermark + b"Q " + table(100, 200)) == VALUES


def test_a_pale_title_is_no_watermark():
    assert said(b"0.7 g " + turned(100, 180, 0, "INVOICE", 30) + b"0 g " + table(100, 200)) == ["INVOICE", *VALUES]


@pytest.mark.parametrize("degrees", [90, 270, 45])
def test_a_turned_header_is_one_word_over_its_own_column(degrees):
    headers = turned(200, 130, degrees, "Paper and card") + turned(220, 130, degrees, "Mixed glass")
    first, second, *rest = seen(pdf(headers + table(100, 200)))
    assert [word.text for word in (first, second, *rest)] == ["Paper and card", "Mixed glass", *VALUES]
    assert first.box[2] < second.box[0]


@pytest.mark.parametrize(("degrees", "step"), [(90, 12), (270, -12)])
def test_a_turned_header_of_two_lines(degrees, step):
    content = turned(200, 130, degrees, "Paper and") + turned(200 + step, 130, degrees, "card") + table(100, 200)
    assert said(content)[0] == "Paper and card"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (with_index(100, 100, "310", "4"), ["310⁴"]),
        (with_index(100, 100, "10", "-12"), ["10⁻¹²"]),
        (with_index(100, 100, "CO", "2", rise=-1.5), ["CO₂"]),
        (with_index(100, 100, "310", "4", rise=4, size=10), ["310⁴"]),
        (with_index(100, 100, "1", "st"), ["1st"]),
        (with_index(100, 100, "12", "50", rise=0), ["1250"]),
        (text(100, 100, "310") + text(200, 100, "7") + turned(117, 96.5, 0, "4", 6.5), ["310⁴", "7"]),
        (turned(96, 96.5, 0, "4", 6.5) + text(100, 100, "310"), ["⁴310"]),
    ],
    ids=["raised", "signed", "lowered", "full size", "letters", "small on the line", "painted later", "in front"],
)
def test_raised_and_lowered_figures(content, expected):
    assert said(content) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (text(72, 100, "Total..........12.5 . . . . . 7 ..."), ["Total", "12.5", "7", "..."]),
        (text(72, 100, "Acme Inc. .......... .5"), ["Acme", "Inc.", ".5"]),
        (text(72, 100, "...") + text(120, 100, "...") + text(170, 100, "...."), ["...", "...", "...."]),
        (text(72, 100, "Sum ------------ 7"), ["Sum", "7"]),
        (b"BT /F 10 Tf 30 Tc 72 600 Td (48) Tj ET", ["4", "8"]),
    ],
    ids=["leaders", "full stops beside one", "cells of dots", "a typed rule", "columns by letter spacing"],
)
def test_what_parts_words(content, expected):
    assert said(content) == expected


@pytest.mark.parametrize(
    ("glyphs", "runs_rightwards", "logical"),
    [
        (["\u0645", "\u0644\u0627", "\u0633"], True, "سلام"),
        (["\u0633", "\u0627\u0644", "\u0645"], False, "سلام"),
        (["\ufee1", "\ufefc", "\ufeb3"], True, "سلام"),
    ],
    ids=["as shown", "reversed by PDFium", "presentation forms"],
)
def test_lam_alef_keeps_its_order(glyphs, runs_rightwards, logical):
    assert in_logical_order(glyphs, runs_rightwards) == logical


def test_a_character_beyond_sixteen_bits():
    assert said(text(100, 100, "an"), to_unicode="<6e> <6e> <d835dc5b>") == ["a\U0001d45b"]


def test_lam_alef_from_a_character_map():
    assert said(text(100, 100, "abc"), to_unicode="<61> <63> [<0645> <06440627> <0633>]") == ["سلام"]


@pytest.mark.parametrize(
    ("code", "font", "sign"),
    [
        (0xFC, "ABCDEF+Wingdings-Regular", "✓"),
        (0xF050, "Wingdings 2", "✓"),
        (0xF0B3, "SymbolMT", "≥"),
        (0xE001, "A", UNKNOWN),
    ],
)
def test_the_signs_of_symbol_fonts(code, font, sign):
    assert meaning(code, font) == sign


def test_a_tick_from_dingbats():
    assert [
        word.text
        for word in seen(
            pdf(text(100, 100, "4 8"))
            .replace(b"/Helvetica", b"/ZapfDingbats")
            .replace(b"/Encoding/WinAnsiEncoding", b"")
        )
    ] == ["✓", "✗"]


@pytest.mark.parametrize(
    "wrong_map",
    [
        "<32> <32> <0037>",
        "<38> <38> <0033>",
        "<30> <38> <0031>",
        "<21> <7a> <0022>",
        "<21> <7a> <e021>",
        "<72> <72> <0000>",
    ],
    ids=["2 as 7", "8 as 3", "digits shifted", "all shifted", "private use", "one letter unmapped"],
)
def test_a_font_that_lies_is_put_right(ocr, wrong_map):
    assert said(table(100, 200), ocr, AREA, to_unicode=wrong_map) == VALUES


@pytest.mark.parametrize(
    "ocr", [None, Says(), Says(("2,310", 196, 249), confidence=0.6)], ids=["off", "silent", "unsure"]
)
def test_a_lie_that_ocr_does_not_settle_is_doubted(ocr):
    words = seen(pdf(table(100, 200), to_unicode="<32> <32> <0037>"), ocr, AREA)
    assert doubted(words) == [value.replace("2", "7") for value in VALUES if "2" in value]


def test_one_sure_reading_of_a_glyph_mends_every_word_with_it():
    words = seen(pdf(table(100, 200), to_unicode="<32> <32> <0037>"), Says(("2,310", 196, 249)), AREA)
    assert [word.text for word in words] == VALUES
    assert not doubted(words)


@pytest.mark.parametrize("code", ["e001", "0000", "0020"])
def test_an_unmapped_ligature_takes_several_letters(code):
    content = pdf(text(196, 249, "o#ce"), to_unicode=f"<23> <23> <{code}>")
    assert [word.text for word in seen(content, Says(("office", 196, 249)), AREA)] == ["office"]


def test_a_drawn_mark_is_read_and_the_layer_is_kept():
    content = table(100, 200, WITH_A_GAP) + TICK
    assert said(content, Says(("✓", 196, 249), ("nonsense", 286, 249)), AREA) == [
        *filter(None, sum(WITH_A_GAP, [])),
        "✓",
    ]


@pytest.mark.parametrize("ocr", [None, Says()], ids=["off", "silent"])
def test_a_mark_that_nothing_reads_is_never_silently_missing(ocr):
    *_, mark = seen(pdf(table(100, 200, WITH_A_GAP) + TICK), ocr, AREA)
    assert (mark.text, mark.confidence) == ("", 0)
    assert mark.box == pytest.approx((200, 240, 209, 249), abs=1.5)


@pytest.mark.parametrize(
    ("drawn", "figure"),
    [
        (b"190 546.2 4.5 0.8 re f\n", "-2,310"),
        (b"188 540 0.6 20 re f 190 546.2 4.5 0.8 re f\n", "-2,310"),
        (b"160 546.2 34.5 0.8 re f\n", "2,310"),
        (b"193 540 0.6 20 re f\n", "2,310"),
        (b"189 544 5 5 re f\n", "2,310"),
        (b"189 545 1 1 re f 193 545 1 1 re f\n", "2,310"),
    ],
    ids=["a bar", "a bar beside a rule", "a long line", "a rule", "a square", "dots"],
)
def test_a_minus_that_is_drawn_is_kept_and_doubted(drawn, figure):
    words = seen(pdf(table(100, 200) + drawn), Says(), AREA)
    assert [word.text for word in words if "2,310" in word.text] == [figure]
    assert (figure in doubted(words)) == figure.startswith("-")


def test_a_drawn_tick(ocr):
    assert said(table(100, 200, WITH_A_GAP) + TICK, ocr, AREA)[-1] == "✓"


def test_a_tick_that_its_font_calls_an_x(ocr):
    content = pdf(table(100, 200, WITH_A_GAP) + b"BT /Z 11 Tf 200 543 Td (4) Tj ET", to_unicode="<34> <34> <0058>")
    dingbats = b"/Z<</Type/Font/Subtype/Type1/BaseFont/ZapfDingbats/ToUnicode 4 0 R>>/F 3 0 R"
    assert seen(content.replace(b"/ToUnicode 4 0 R", b"").replace(b"/F 3 0 R", dingbats), ocr, AREA)[-1].text == "✓"


def test_a_value_that_is_a_picture(ocr):
    value = embedded(picture(text(196, 249, "2,310"), 3)[714:756, 585:675], (195, 238, 225, 252))
    assert sorted(said(table(100, 200, WITH_A_GAP) + value, ocr, AREA)) == sorted(VALUES)


def test_a_drawn_seal_is_no_writing():
    ring = (
        b"1 0 0 RG 2 w 220 540 m 220 590 300 590 300 540 c 300 490 220 490 220 540 c S 255 535 m 260 545 l 265 535 l s"
    )
    assert said(table(100, 200) + ring) == VALUES


@pytest.mark.parametrize("appearance", ["", "/AP<</N 4 0 R>>"], ids=["without an appearance", "with one"])
@pytest.mark.parametrize(
    ("flags", "expected"), [(4, ["2,310"]), (2, []), (32, [])], ids=["shown", "hidden", "for print"]
)
def test_a_typed_note(appearance, flags, expected):
    note = f"/Annots[<</Subtype/FreeText/F {flags}/Contents(2,310)/DA(/Helv 10 Tf)/Rect[194 539 270 555]{appearance}>>]"
    content = pdf(text(100, 250, "Income"), page_keys=note)
    form = b"4 0 obj\n<</BBox[0 0 76 16]/Resources<</Font<</F 3 0 R>>>>>>stream\nBT /F 10 Tf 2 4 Td (2,310) Tj ET\n"
    content = content[: content.index(b"4 0 obj")] + form + content[content.index(b"endstream") :]
    assert [word.text for word in seen(content)] == ["Income", *expected]


def test_the_fields_of_a_form():
    canvas = Canvas(None)
    canvas.drawString(100, 600, "Signs")
    canvas.acroForm.textfield(value="2,310", x=160, y=595, width=60, height=18, fontSize=10, borderWidth=0)
    for index, style in enumerate(["check", "cross", "circle", "check"]):
        canvas.acroForm.checkbox(checked=index < 3, buttonStyle=style, x=240 + 40 * index, y=598, size=11)
    for index in range(2):
        canvas.acroForm.radio(name="one", value=str(index), selected=index == 1, x=400 + 40 * index, y=598, size=11)
    canvas.showPage()
    assert [word.text for word in seen(canvas.getpdfdata())] == ["Signs", "2,310", *"☑☑☑☐☐☑"]


def test_a_tick_in_the_box_of_a_flattened_form():
    box = b"0.8 w 194 541 11 11 re S "
    assert said(table(100, 200, WITH_A_GAP) + box + text(196, 249, "X"))[-1] == "☑"


def test_a_note_does_not_resize_a_page_that_inherits_its_size():
    note = "/Annots[<</Subtype/FreeText/Contents(2,310)/Rect[194 539 270 555]>>]"
    content = pdf(text(100, 250, "Income"), page_keys=note).replace(b"/MediaBox[0 0 612 792]", b"")
    with open_document(content.replace(b"/Pages/Kids", b"/Pages/Rotate 90/MediaBox[0 0 900 1000]/Kids")) as document:
        page = document.page(1)
        assert page.size == (1000, 900)
        assert [word.text for word in seen_on(page)] == ["Income", "2,310"]


def test_our_reading_of_a_scan_beats_its_old_ocr(ocr):
    old = [ROWS[0], ["Northem", "1,2O4", "937", ""], *ROWS[2:]]
    words = seen(scan_with(table(100, 200, old, rules="none") + text(410, 231, "ghost")), ocr, AREA)
    assert sorted(word.text for word in words) == sorted(VALUES)
    assert doubted(words) == ["987"]  # two readers give two numbers


def test_old_ocr_stands_where_ours_is_lost_or_turned_off():
    content = scan_with(text(196, 249, "2,310"))
    assert [word.text for word in seen(content, None, AREA)] == ["2,310"]
    assert doubted(seen(content, Says(("Z.3|", 196, 249), confidence=0.3), AREA)) == ["2,310"]


WAYS = {
    "plain": lambda x, y, value: text(x, y, value),
    "twice": lambda x, y, value: text(x, y, value) + text(x + 0.3, y, value),
    "typed over": lambda x, y, value: text(x, y, value[:-1] + "00") + cover(x, y, 70) + text(x, y, value),
    "overflowing": lambda x, y, value: clipped(x, y, 70, text(x, y, value + " " * 26 + "and 99 more")),
    "white on black": lambda x, y, value: cover(x, y, 70, shade=0) + b"1 g " + text(x, y, value) + b"0 g ",
    "beside white text": lambda x, y, value: b"1 g " + text(x + 55, y, "77") + b"0 g " + text(x, y, value),
    "letter by letter": lambda x, y, value: b"".join(text(x + 5.56 * i, y, sign) for i, sign in enumerate(value)),
}


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 99_999), st.sampled_from(sorted(WAYS)), st.booleans()), min_size=1, max_size=16),
    st.sampled_from([0, 90, 180, 270]),
    st.booleans(),
)
def test_however_a_table_is_written_its_visible_values_come_back(cells, rotate, has_watermark):
    content, expected = b"0.85 g " + turned(40, 120, 25, "DRAFT", 60) + b"0 g " if has_watermark else b"", []
    for index, (number, way, has_note) in enumerate(cells):
        x, y = 20 + 80 * (index % 4), 30 + 20 * (index // 4)
        content += WAYS[way](x, y, str(number))
        is_noted = has_note and way == "plain"
        content += turned(x + 5.56 * len(str(number)), y - 3.5, 0, "3", 6.5) if is_noted else b""
        expected.append(f"{number}³" if is_noted else str(number))
    words = seen(pdf(content, page_keys=f"/CropBox[0 650 360 792]/Rotate {rotate}"))
    assert sorted(word.text for word in words) == sorted(expected)
    assert not doubted(words)
