"""Small PDFs and page images with known content, for the tests of pages."""

from __future__ import annotations

import numpy as np
import pypdfium2 as pdfium

WIDTH, HEIGHT = 612, 792
ROWS = [
    ["Region", "Income", "Spending", "Staff"],
    ["Northern", "1,204", "987", "45"],
    ["Southern", "2,310", "1,876", "112"],
    ["Eastern", "845", "790", "38"],
    ["Western", "3,002", "2,654", "164"],
    ["Central", "1,560", "1,402", "73"],
]
ROW_HEIGHT, COLUMN_WIDTH = 18, 90
_VOCABULARY = "the council reported that spending on roads and schools had grown faster than income in every year"
_HELVETICA = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding%s>>"


def text(x: float, y: float, words: str) -> bytes:
    """Here and below, y is in points from the top of the page."""
    return f"BT /F 10 Tf {x} {HEIGHT - y} Td ({words}) Tj ET\n".encode()


def line(x0: float, y0: float, x1: float, y1: float) -> bytes:
    return f"0.6 w {x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S\n".encode()


def paragraph(x: float, y: float, lines: int, characters: int = 100) -> bytes:
    random = np.random.default_rng(int(x + y))
    sentences = (" ".join(random.choice(_VOCABULARY.split(), 30))[:characters] for _ in range(lines))
    return b"".join(text(x, y + 13 * index, sentence) for index, sentence in enumerate(sentences))


def table(x: float, y: float, rows: list[list[str]] = ROWS, rules: str = "grid") -> bytes:
    """`rules` is grid, across or none. The top left corner is at x, y."""
    _, _, right, bottom = table_box(x, y, rows)
    parts = [
        text(x + 6 + COLUMN_WIDTH * column, y + 13 + ROW_HEIGHT * row, value)
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
    ]
    levels = {"grid": range(len(rows) + 1), "across": (0, 1, len(rows)), "none": ()}[rules]
    parts += [line(x, y + ROW_HEIGHT * row, right, y + ROW_HEIGHT * row) for row in levels]
    if rules == "grid":
        parts += [line(edge, y, edge, bottom) for edge in np.arange(x, right + 1, COLUMN_WIDTH)]
    return b"".join(parts)


def table_box(x: float, y: float, rows: list[list[str]] = ROWS) -> tuple[float, float, float, float]:
    return x, y, x + COLUMN_WIDTH * len(rows[0]), y + ROW_HEIGHT * len(rows)


def report_page(rules: str = "grid") -> bytes:
    """A table at (100, 200), with a caption, a note and paragraphs around it."""
    caption = text(100, 190, "Table 3. Income and spending by region, in thousands")
    note = text(100, 324, "Source: the annual accounts of the five regional councils.")
    return paragraph(72, 90, 6) + caption + table(100, 200, rules=rules) + note + paragraph(72, 360, 12)


def pdf(
    *pages: bytes, page_keys: str = "", size: tuple = (WIDTH, HEIGHT), to_unicode: str = "", trailer: str = ""
) -> bytes:
    """`to_unicode` is the body of a bfrange, which tells readers what the font's codes mean."""

    def stream(content: bytes) -> bytes:
        return b"<</Length %d>>stream\n%s\nendstream" % (len(content), content)

    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    character_map = (
        f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange {to_unicode} endbfrange endcmap"
    )
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        _HELVETICA % (b"/ToUnicode 4 0 R" if to_unicode else b""),
        stream(character_map.encode()),
    ]
    for index, content in enumerate(pages):
        keys = f"/MediaBox[0 0 {size[0]} {size[1]}]{page_keys}/Resources<</Font<</F 3 0 R>>>>"
        objects += [f"<</Type/Page/Parent 2 0 R{keys}/Contents {6 + 2 * index} 0 R>>".encode(), stream(content)]
    file, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(file))
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    index = b"xref\n0 %d\n0000000000 65535 f \n%s" % (len(objects) + 1, b"".join(offsets))
    ending = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(file)}\n%%EOF"
    return file + index + ending.encode()


def picture(content: bytes, scale: float = 2.0) -> np.ndarray:
    return pdfium.PdfDocument(pdf(content))[0].render(scale, grayscale=True).to_numpy().squeeze().copy()


def cropped_table(rules: str = "grid") -> np.ndarray:
    x0, y0, x1, y1 = (2 * np.add(table_box(100, 200), (-4, -4, 4, 4))).astype(int)
    return picture(table(100, 200, rules=rules))[y0:y1, x0:x1].copy()


def embedded(image: np.ndarray, box: tuple[float, float, float, float]) -> bytes:
    """The image, drawn over the box."""
    placing = f"q {box[2] - box[0]} 0 0 {box[3] - box[1]} {box[0]} {HEIGHT - box[3]} cm "
    header = f"BI /W {image.shape[1]} /H {image.shape[0]} /BPC 8 /CS /G ID "
    return (placing + header).encode() + image.tobytes() + b"\nEI Q\n"


def texts(result) -> list[list[str]]:
    return [[cell.text for cell in result.cells if cell.row == row] for row in range(result.shape[0])]
