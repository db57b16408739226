"""A PDF page with one table, and a result for it that depends on no model."""

import json
from dataclasses import replace

import page_pictures
from page_pictures import COLUMN_WIDTH, ROW_HEIGHT
from tablegraph.cli import main
from tablegraph_data.result_files import result_json
from tablegraph_data.table import Cell, Table, Word

LEFT, TOP = 100, 200
ROWS = [
    ["Region", "Net income", "Staff"],
    ["North west", "1,204", "45"],
    ["South east", "2,310", "112"],
    ["Islands", "845", "38"],
]
HOSTILE = "</script></section><img src=x onerror=\"document.title='run'\">$script &amp;"
LETTER_WIDTH = 5  # points, about


def slot_box(row, col):
    x, y = LEFT + COLUMN_WIDTH * col, TOP + ROW_HEIGHT * row
    return x, y, x + COLUMN_WIDTH, y + ROW_HEIGHT


def centre(row, col):
    x0, y0, x1, y1 = slot_box(row, col)
    return (x0 + x1) / 2, (y0 + y1) / 2


def result(rows=ROWS, unsure=None):
    """`unsure` has the confidence of some slots."""
    table = Table(box=(LEFT, TOP, *slot_box(len(rows) - 1, len(rows[0]) - 1)[2:]), confidence=0.9)
    for row, texts in enumerate(rows):
        for col, text in enumerate(texts):
            box = slot_box(row, col)
            x = box[0] + 6
            for word in text.split():
                end = x + LETTER_WIDTH * len(word)
                table.words.append(Word(word, (x, box[1] + 5, end, box[1] + 14), len(table.cells)))
                x = end + LETTER_WIDTH
            confidence = (unsure or {}).get((row, col), 0.99)
            table.cells.append(Cell(row, col, text=text, header=row == 0, box=box, confidence=confidence))
    return table


def joined_result():
    """The body of the table comes again on page 2, in the same place."""
    table, later = result(), result()
    first = len(ROWS[0])
    table.words += [
        replace(word, cell=word.cell + len(table.cells) - first, page=2) for word in later.words if word.cell >= first
    ]
    table.cells += [replace(cell, row=cell.row + len(ROWS) - 1, page=2) for cell in later.cells[first:]]
    return table


def write_scan(path, pages=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page_pictures.pdf(*[page_pictures.table(LEFT, TOP, ROWS)] * pages))


def write_result(path, *tables):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(result_json(tables)), encoding="utf-8")


def stored(path):
    return json.loads(path.read_bytes())


def words_by_cell(entry):
    """Of a table in the label format, as {(row, col): "its words"}."""
    return {
        (cell["row"], cell["col"]): " ".join(word["text"] for word in entry["words"] if word["cell"] == number)
        for number, cell in enumerate(entry["cells"])
    }


def passes_check(folder):
    return main(["check", str(folder)]) == 0
