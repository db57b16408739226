"""Small tables drawn from a picture in text, for tests of the whole structure model."""

import cv2
import numpy as np

from tablegraph_data.table import Word

WIDTH, HEIGHT, MARGIN = 150, 34, 120  # of a slot, and around the table
FONT = cv2.FONT_HERSHEY_SIMPLEX, 0.55


def write(image, text, x, y):
    """Draw a line of text from the left end of its baseline, and return its words."""
    words = []
    for word in text.split():
        (width, height), _ = cv2.getTextSize(word, *FONT, 1)
        cv2.putText(image, word, (x, y), *FONT, 0, 1, cv2.LINE_AA)
        words.append(Word(word, (x, y - height, x + width, y + 2)))
        x += width + 6
    return words


def draw(rows, ruled=True):
    """The image and its words. In `rows`, `^` continues the cell above and `<` the one at the left."""
    slots = np.array([row.split("|") for row in rows])
    image, words = np.full(np.array(slots.shape) * (HEIGHT, WIDTH) + 2 * MARGIN, 255, np.uint8), []
    for (row, col), text in np.ndenumerate(slots):
        if text in ("^", "<"):
            continue
        rowspan = 1 + np.argmin([*(slots[row + 1 :, col] == "^"), False])
        colspan = 1 + np.argmin([*(slots[row, col + 1 :] == "<"), False])
        x, y = MARGIN + WIDTH * col, MARGIN + HEIGHT * row
        if ruled:
            cv2.rectangle(image, (x, y), (x + WIDTH * colspan, y + HEIGHT * rowspan), 0)
        words += write(image, text, x + 8, int(y + HEIGHT * rowspan // 2 + 6))
    return image, words


def picture(table):
    """The table as `draw` takes it."""
    slots = np.full(table.shape, "^", object)
    for cell in table.cells:
        slots[cell.row, cell.col : cell.col + cell.colspan] = [cell.text, *"<" * (cell.colspan - 1)]
    return ["|".join(row) for row in slots]
