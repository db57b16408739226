"""Reading from pixels, on tables drawn here with known text."""

import subprocess
import sys
from dataclasses import replace
from importlib.metadata import distribution

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tablegraph.ocr import WordReader
from tablegraph.ocr.large import LargeRecogniser
from tablegraph.ocr.scripts import unread_script
from tablegraph_data.table import Cell, Table

FONTS = {
    "sans": ("fontpkg-arimo", "fontpkg_arimo/files/Arimo[wght].ttf"),
    "mono": ("fontpkg-ibm-plex-mono", "fontpkg_ibm_plex_mono/files/IBMPlexMono-Regular.ttf"),
    "wide": ("matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"),
    "japanese": ("japanize-matplotlib", "japanize_matplotlib/fonts/ipaexg.ttf"),
}
ROWS = [["Region", "Units", "Share"], ["North Sea", "1,204", "11.5%"], ["Other", "7", "—"], ["Total", "1", "-"]]
READER = WordReader()


class Sheet:
    """A table drawn on a regular grid."""

    def __init__(self, rows, size=20, font="sans", ruled=False, cell_width=7.0):
        self.rows = rows
        self.margin, self.width, self.height = size, round(cell_width * size), round(1.7 * size)
        shape = len(rows[0]) * self.width + 2 * size, len(rows) * self.height + 2 * size
        self.canvas = Image.new("L", shape, 255)
        self.pen = ImageDraw.Draw(self.canvas)
        package, path = FONTS[font]
        self.font = ImageFont.truetype(str(distribution(package).locate_file(path)), size)
        for row, texts in enumerate(rows):
            for col, text in enumerate(texts):
                box = self.box(row, col)
                self.pen.text((box[0] + 0.25 * size, box[1] + 0.25 * size), text, font=self.font, fill=0)
                if ruled:
                    self.pen.rectangle(box, outline=0, width=max(1, size // 20))

    @property
    def image(self):
        return np.array(self.canvas)

    def box(self, row, col):
        x, y = self.margin + col * self.width, self.margin + row * self.height
        return x, y, x + self.width, y + self.height

    def predict(self, image, words):
        """Stands in for the structure model, by putting each word in the slot that holds its centre."""
        columns = len(self.rows[0])
        cells = [Cell(row, col, box=self.box(row, col)) for row in range(len(self.rows)) for col in range(columns)]
        placed = []
        for word in sorted(words, key=lambda word: word.box[0]):
            x, y = np.reshape(word.box, (2, 2)).mean(axis=0) - self.margin
            index = int(np.clip(y // self.height, 0, len(self.rows) - 1)) * columns + int(x // self.width)
            cells[index].text = f"{cells[index].text} {word.text}".strip()
            placed.append(replace(word, cell=index))
        return Table(cells, placed)

    def read(self, image=None):
        cells = READER.read_table(self.image if image is None else image, self.predict).cells
        return [[cell.text for cell in cells if cell.row == row] for row in range(len(self.rows))]


@pytest.mark.parametrize("size", [12, 20, 64])
@pytest.mark.parametrize("ruled", [False, True])
def test_every_cell_is_read_and_no_rule_is(size, ruled):
    assert Sheet(ROWS, size, ruled=ruled).read() == ROWS


def test_typewriter_spacing_splits_words_but_not_numbers():
    rows = [["Mill site", "0.71", "1,1"], ["Is it ill", "11.1", "3.5"], ["Limit value", "4.10", "2.01"]]
    assert Sheet(rows, font="mono", cell_width=9).read() == rows


def test_boxes_are_tight_around_single_words():
    image = Sheet([["Net sales", "$1,250"]], size=40).image
    words = sorted(READER.read(image), key=lambda word: word.box[0])
    assert [word.text for word in words] == ["Net", "sales", "$1,250"]
    uncovered = image < 128
    for word in words:
        x0, y0, x1, y1 = np.round(word.box).astype(int)
        window = np.s_[y0 - 2 : y1 + 2, x0 - 2 : x1 + 2]
        rows, columns = np.nonzero(uncovered[window])
        assert np.ptp(rows) >= y1 - y0 - 4 and np.ptp(columns) >= x1 - x0 - 4
        assert 0.8 < word.confidence <= 1
        uncovered[window] = False
    assert not uncovered.any()


def test_signs_and_lone_marks_get_words():
    rows = [["– Design", "•", "+"], ["Error 2", "4.1 ±0.3", ":"], ["Phase 3", "III", ".."], ["Tested", "", "="]]
    sheet = Sheet(rows)
    x, y = sheet.box(3, 1)[:2]
    sheet.pen.line([(x + 10, y + 17), (x + 15, y + 23), (x + 25, y + 9)], fill=0, width=2)
    assert sheet.read() == [*rows[:3], ["Tested", "✓", "="]]


def test_a_lone_small_x():
    rows = [["– Design", "•", "x"], ["Error 2", "4.1 ±0.3", ":"], ["Phase 3", "III", ".."]]
    assert Sheet(rows).read() == rows


@pytest.mark.xfail(strict=True, reason="the small recogniser confuses accents that are stacked")
def test_stacked_accents():
    rows = [["Trần Văn", "₹1,250"], ["Gdańsk", "₺75"]]
    assert Sheet(rows, size=26, font="wide", ruled=True).read() == rows


def test_a_detached_dollar_sign_is_no_letter_and_a_size_is_no_dollar_sign():
    rows = [["$     1,250", "S", "40"], ["$        310", "M", "42"], ["$       7.25", "S", "38"]]
    assert Sheet(rows, size=13).read() == [[" ".join(text.split()) for text in row] for row in rows]


def test_leaders_and_typed_rules_stay_out():
    rows = [
        ["Revenue . . . . . . . . . . .", "120"],
        ["-" * 30, "=" * 16],
        ["Costs" + "." * 28, "85"],
        ["Tax" + "     ." * 6, "9"],
    ]
    assert Sheet(rows, cell_width=12).read() == [["Revenue", "120"], ["", ""], ["Costs", "85"], ["Tax", "9"]]


def test_a_short_rule_under_a_digit_is_no_dash():
    sheet = Sheet([["Sold", "25"], ["Left", "6"]])
    x, y = sheet.box(1, 1)[:2]
    sheet.pen.line([(x + 2, y + 28), (x + 20, y + 28)], fill=0)
    assert sheet.read() == sheet.rows


def test_no_word_crosses_a_rule_between_tight_cells():
    rows = [["1234", "5678", "9012"], ["3456", "7890", "2345"]]
    assert Sheet(rows, ruled=True, cell_width=2.7).read() == rows


def test_a_heading_above_a_rule_keeps_its_thin_letters():
    sheet = Sheet([["Million", ""], ["", ""], ["", ""]])
    x = sheet.box(0, 0)[0] + 5 + sheet.font.getlength("Mi") + 2
    sheet.pen.line([(x, sheet.box(1, 0)[1] - 4), (x, sheet.box(2, 0)[3])], fill=0, width=2)
    assert sheet.read() == sheet.rows


def test_light_text_on_a_dark_row_and_dark_text_on_a_shaded_one():
    sheet = Sheet(ROWS)
    image = sheet.image
    for row, paint in ((0, lambda band: 255 - band * 0.8), (2, lambda band: band * 0.65)):
        x0, y0, _, y1 = sheet.box(row, 0)
        image[y0:y1, x0:-x0] = paint(image[y0:y1, x0:-x0])
    assert sheet.read(image) == ROWS


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("fill", [0, 90])
def test_signs_and_lone_dashes_survive_on_a_dark_fill(ruled, fill):
    rows = [["Region", "Change"], ["North", "-3.5"], ["South", "-"], ["West", "1.25"]]
    sheet = Sheet(rows, ruled=ruled)
    image = np.pad(fill + (255 - sheet.image) * (1 - fill / 255), 20, constant_values=255).astype(np.uint8)
    assert sorted(word.text for word in READER.read(image)) == sorted(text for row in rows for text in row)


@pytest.mark.parametrize("size", [14, 18, 40])
def test_asterisks_are_no_letters(size):
    rows = [["Key", "Alpha", "Beta"], ["Low", "*", "x"], ["High", "0.25", "***"]]
    assert Sheet(rows, size).read() == rows


@pytest.mark.parametrize(
    "rows",
    [
        [["Field", "Kind"], ["user_name", "Wide WM"]],
        [["Việt Nam", "₹1,250"], ["Gdańsk", "₺75"], ["Şişli", "€3,40"], ["Příbram", "£12"]],
        [["Товар", "Масса"], ["Сахар", "12,5"], ["Хлеб", "0,75"]],
        [["Περιοχή", "Σύνολο"], ["Αθήνα", "412"], ["Κρήτη", "96"]],
        [["Part", "Count"], ["512", "3"], ["O27", "4"], ["308", "5"], ["S14", "6"], ["B61", "7"]],
        [["Gas", "Load"], ["CO₂", "310⁴"], ["Dust", "27²"], ["Area", "54 m²"]],
        [["Plan", "Has", "Done"], ["Small", "✓", "☐"], ["Large", "✗", "☑"]],
    ],
    ids=["underscore", "accents", "cyrillic", "greek", "codes", "raised", "ticks"],
)
def test_other_letters_and_signs(rows):
    assert Sheet(rows, size=26, font="wide", ruled=True).read() == rows


@pytest.mark.parametrize("size", [14, 20, 30])
def test_roman_numerals_keep_every_stroke(size):
    rows = [["Stage", "Class"], ["II", "Class III"], ["III", "VII"], ["VIII", "XII"]]
    assert Sheet(rows, size).read() == rows


def test_japanese_goes_to_the_large_recogniser():
    rows = [["項目", "金額"], ["現金", "1,204"], ["営業利益", "315"]]
    assert Sheet(rows, size=26, font="japanese").read() == rows


def test_an_unknown_script_is_no_gibberish_and_gets_a_message():
    words = READER.read(Sheet([["שלום", "מחיר"], ["תפוחים", "125"], ["עגבניות", "340"]], size=26, font="wide").image)
    assert sorted(word.text for word in words) == ["125", "340", *"\ufffd" * 4]
    assert all((word.confidence == 0) == (word.text == "\ufffd") for word in words)
    assert "--ocr-engine tesseract" in unread_script(words)
    assert unread_script(READER.read(Sheet(ROWS).image)) is None


def test_marks_alone_in_an_image_are_read():
    image = Sheet([["", "✓"], ["☐", ""], ["", "✗"]], size=22, font="wide", ruled=True).image
    assert sorted(word.text for word in READER.read(image)) == ["☐", "✓", "✗"]


def test_a_scribble_is_never_a_sure_word_nor_left_out():
    sheet = Sheet([*ROWS, ["South", "", "9.1%"]])
    x, y = sheet.box(4, 1)[:2]
    scribble = np.random.default_rng(0).uniform((x + 8, y + 6), (x + 50, y + 24), (14, 2))
    sheet.pen.line(scribble.ravel().tolist(), fill=0, width=2)
    inside = [word for word in READER.read(sheet.image) if x < word.box[0] < x + sheet.width and word.box[1] > y]
    assert inside and min(word.confidence for word in inside) < 0.8


@pytest.mark.parametrize("turns", [1, -1])
def test_a_turned_header_is_read(turns):
    sheet = Sheet([["", "", ""]] * 3 + ROWS[1:])
    image = sheet.image
    for col, text in ((1, "No of bids"), (2, "Turnout")):
        header = np.rot90(Sheet([[text]], cell_width=5).image[20:-20, 20:-20], turns)
        x, y = sheet.box(0, col)[:2]
        image[y : y + header.shape[0], x : x + header.shape[1]] = header
    words = {word.text: word.box for word in READER.read(image)}
    assert words.keys() == {"No", "of", "bids", "Turnout", *" ".join(" ".join(row) for row in ROWS[1:]).split()}
    x0, y0, x1, y1 = words["Turnout"]
    assert sheet.box(0, 2)[0] < x0 < x1 < x0 + 20 and y1 - y0 > 60


def test_small_pale_print_between_black_rules():
    rows = [["Delay", "Mean", "Most"], ["Patient", "55.3", "198"], ["Total", "131.4", "402"]]
    sheet = Sheet(rows, size=36)
    image = 255 - (255 - sheet.image) * 0.7
    image[[*range(28, 36), *range(-36, -28)]] = 0
    small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).astype(np.uint8)
    assert sorted(word.text for word in READER.read(small)) == sorted(text for row in rows for text in row)


@pytest.mark.parametrize("paper", [0.93, 0.8])
def test_print_on_dithered_grey(paper):
    sheet = Sheet(ROWS, size=30, ruled=True)
    dithered = Image.fromarray((sheet.image * paper).astype(np.uint8)).convert("1").convert("L")
    assert sheet.read(np.array(dithered)) == ROWS


def test_a_dim_grainy_photo():
    sheet = Sheet(ROWS, size=30, ruled=True)
    light = np.linspace(0.4, 0.9, sheet.image.shape[1])
    photo = cv2.GaussianBlur(sheet.image * 0.8 + 45, (0, 0), 1) * light
    photo += np.random.default_rng(0).normal(0, 4, photo.shape)
    assert sheet.read(photo.clip(0, 255).astype(np.uint8)) == ROWS


def test_a_speckled_bitonal_scan():
    sheet = Sheet(ROWS, size=42, ruled=True)
    is_paper = (sheet.image > 128) & (np.random.default_rng(0).random(sheet.image.shape) > 0.01)
    assert sheet.read(is_paper.astype(np.uint8) * 255) == ROWS


def test_a_scratch_makes_no_row_on_a_dirty_scan_while_a_clean_dash_is_kept():
    sheet = Sheet([*ROWS, ["", "-", ""]])
    assert sheet.read() == sheet.rows
    for x in (120, 400):
        sheet.pen.rectangle((x, 100, x + 1, 101), fill=0)
    assert sheet.read() == [*ROWS, ["", "", ""]]


def test_lines_that_touch_are_parted():
    sheet = Sheet([["", ""], ["", ""]], cell_width=9)
    for y, text in ((20, "Paging supper"), (38, "Hidden Liabilities")):
        sheet.pen.text((25, y), text, font=sheet.font, fill=0)
    assert sorted(word.text for word in READER.read(sheet.image)) == ["Hidden", "Liabilities", "Paging", "supper"]


def test_slivers_of_neighbouring_lines_are_no_words():
    sheet = Sheet([["Paging gray type", "jpg"], ["Net", "12"], ["Source: Table", "2019"]], cell_width=9)
    image = sheet.image[sheet.box(0, 0)[1] + 20 : sheet.box(2, 0)[1] + 14]
    assert sorted(word.text for word in READER.read(image)) == ["12", "Net"]


@pytest.mark.parametrize("seed", range(3))
def test_clear_figures_seldom_need_a_second_opinion(seed, monkeypatch):
    random = np.random.default_rng(seed)
    rows = [[f"{value:,.1f}" for value in random.uniform(-9999, 9999, 4)] for _ in range(25)]
    calls = []
    run = LargeRecogniser.read
    monkeypatch.setattr(LargeRecogniser, "read", lambda *arguments: calls.append(1) or run(*arguments))
    assert Sheet(rows, size=int(random.integers(18, 30))).read() == rows
    assert len(calls) < 10


def test_upside_down_text_is_noticed():
    for rows in (ROWS, [["TOTAL", "2047"], ["WEST", "3572"]]):
        image = Sheet(rows).image
        assert not READER.is_upside_down(image)
        assert READER.is_upside_down(image[::-1, ::-1])


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (80, 200)])
@pytest.mark.parametrize("shade", [0, 255])
def test_a_blank_image_has_no_words(shape, shade):
    image = np.full(shape, shade, np.uint8)
    assert READER.read(image) == []
    assert not READER.is_upside_down(image)


@pytest.mark.parametrize("seed", range(12))
def test_any_image_gives_valid_words(seed):
    random = np.random.default_rng(seed)
    height, width = random.integers(3, 70, 2).tolist()
    grain = random.integers(0, 256, (max(1, height // (seed + 1)), max(1, width // (seed + 1))), np.uint8)
    image = cv2.resize(grain, (width, height), interpolation=cv2.INTER_NEAREST)
    table = READER.read_table(image, lambda _, words: Table([Cell(0, 0)], [replace(word, cell=0) for word in words]))
    for word in table.words:
        x0, y0, x1, y1 = word.box
        assert 0 <= word.confidence <= 1 and (word.text or word.confidence == 0)
        assert 0 <= x0 < x1 <= width + 1e-6 and 0 <= y0 < y1 <= height + 1e-6


def test_reading_imports_no_slow_library():
    script = (
        "import sys, numpy; from tablegraph.ocr import WordReader; WordReader().read(numpy.zeros((9, 9), 'uint8'));"
        "print({'tensorflow', 'keras', 'importlib.metadata'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
