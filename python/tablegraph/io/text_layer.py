"""The words of a PDF's text layer, and whether they can be trusted."""

from __future__ import annotations

import ctypes
import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2.raw as raw

from tablegraph.io.page import check_word_count
from tablegraph.io.visible_words import UNKNOWN
from tablegraph_data.geometry import (
    Boxes,
    Matrix,
    centred_in,
    heights,
    hulls_by_label,
    map_boxes,
    shared_length,
    widths,
)
from tablegraph_data.table import Word

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

SAMPLED_CHARACTERS = 100
CHARACTERS_A_WORD = 12  # generously, so that the limit on words can be checked before any is read
WIDEST_LETTER_GAP = 0.2  # of the line's height
SAME_AS = {0x2: "-", 0xAD: "-", 0xFFFE: "-"}  # how PDFium hands over a hyphen at the end of a line
SAME_AS |= {0xF0B7: "•", 0xF0A7: "▪", 0xF0FC: "✓"}  # Word's bullets and tick, from its symbol fonts

_DRAWN_WITH_TEXT = re.compile(r"(?:[.·] ?){4,}|(?:… ?){2,}[. ]*|[-_=]{8,}")  # dot leaders and typed rules
_RIGHT_TO_LEFT = re.compile("[\u0591-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]+")  # letters, not digits
_WORD = re.compile(r"\S+")


def upright_turns(page: PdfPage, text: PdfTextPage) -> int | None:
    """The anticlockwise quarter turns after which most text reads left to right; None for a page without text."""
    count, matrix = text.count_chars(), raw.FS_MATRIX()
    to_display = _display_matrix(page)[:2, :2]
    votes: Counter[int] = Counter()
    for index in range(0, count, count // SAMPLED_CHARACTERS + 1):
        if not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetMatrix(text, index, matrix):
            across, down = to_display @ (matrix.a, matrix.b)
            votes[round(np.arctan2(down, across) / (np.pi / 2)) % 4] += 1
    return votes.most_common(1)[0][0] if votes else None


def read_words(page: PdfPage, text: PdfTextPage, number: int) -> list[Word]:
    """In tight ink boxes, in points from the top left of the page as it is shown."""
    count = text.count_chars()
    check_word_count(count // CHARACTERS_A_WORD, number)
    characters = "".join([_character(text.raw, index) for index in range(count)])
    characters = _DRAWN_WITH_TEXT.sub(lambda match: " " * len(match[0]), characters)
    printed = np.array([index for match in _WORD.finditer(characters) for index in range(*match.span())], int)
    if not len(printed):
        return []
    to_display = _display_matrix(page)
    ink, slots = (map_boxes(boxes, to_display) for boxes in _character_boxes(text, printed.tolist()))
    # Columns can be made by moving the pen alone, with no space between them.
    gaps = -np.minimum(shared_length(slots[1:], slots[:-1], 0), shared_length(slots[1:], slots[:-1], 1))
    is_apart = gaps > WIDEST_LETTER_GAP * np.maximum(widths(slots), heights(slots))[1:]
    starts_word = np.concatenate([[True], (np.diff(printed) > 1) | is_apart])
    check_word_count(int(starts_word.sum()), number)
    boxes = hulls_by_label(ink, np.cumsum(starts_word))
    starts, stops = printed[starts_word], printed[np.roll(starts_word, -1)] + 1
    is_shown = centred_in(boxes, np.array([0, 0, *page.get_size()]))
    if _is_scrambled(characters, printed, starts_word, ink, slots):
        characters = UNKNOWN * count
    texts = [characters[start:stop] for start, stop in zip(starts, stops, strict=True)]
    if _RIGHT_TO_LEFT.search(characters) and upright_turns(page, text) == 0:
        runs_rightwards = ink[np.roll(starts_word, -1), 0] > ink[starts_word, 0]
        texts = [in_logical_order(word) if shown else word for word, shown in zip(texts, runs_rightwards, strict=True)]
    return [
        Word(word.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), tuple(box))
        for word, box, shown in zip(texts, boxes.round(2).tolist(), is_shown, strict=True)
        if shown
    ]


def in_logical_order(shown: str) -> str:
    """Some PDFs give Hebrew or Arabic letters as they stand on the page, from left to right."""
    rest = _RIGHT_TO_LEFT.sub("", shown)
    return shown if rest == shown or any(map(str.isalnum, rest)) else shown[::-1]  # a mixed word's order is unknown


def _character(text: object, index: int) -> str:
    code = raw.FPDFText_GetUnicode(text, index)
    if code in SAME_AS:
        return SAME_AS[code]
    is_meaningless = code < 32 or 0x7F <= code < 0xA0 or 0xE000 <= code < 0xF900 or code > 0x10FFFF
    return UNKNOWN if is_meaningless and code not in (9, 10, 13) else chr(code)


def _character_boxes(text: PdfTextPage, indices: list[int]) -> tuple[Boxes, Boxes]:
    """Each character's ink, and the slot that its font gives it, in the page's own coordinates."""
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    slot, handle = raw.FS_RECTF(), text.raw
    rows = []
    for index in indices:
        raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(handle, index, slot)
        rows.append((left.value, bottom.value, right.value, top.value, slot.left, slot.bottom, slot.right, slot.top))
    boxes = np.nan_to_num(np.array(rows), posinf=0, neginf=0)
    return boxes[:, :4], boxes[:, 4:]


def _display_matrix(page: PdfPage) -> Matrix:
    """From the page's own coordinates, y upwards, to points on the cropped and rotated page, y downwards."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: [[1, 0, -left], [0, -1, top]],
        90: [[0, 1, -bottom], [1, 0, -left]],
        180: [[-1, 0, right], [0, 1, -bottom]],
        270: [[0, -1, top], [-1, 0, right]],
    }
    return np.array([*by_rotation[page.get_rotation()], [0, 0, 1]], np.float64)


def _is_scrambled(characters: str, printed: np.ndarray, starts_word: np.ndarray, ink: Boxes, slots: Boxes) -> bool:
    """Whether a wrong character map shows: a letter said to be low is drawn taller than its tall neighbour."""
    claimed = np.array(list(characters))[printed]
    is_low = np.isin(claimed, list("acemnorsuvwxz.,-"))
    is_tall = np.isin(claimed, list("bdfghjklpqyABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"))
    sizes = heights(ink) if np.median(heights(slots) - widths(slots)) > 0 else widths(ink)
    first = np.flatnonzero(~starts_word[1:] & ((is_low[:-1] & is_tall[1:]) | (is_tall[:-1] & is_low[1:])))
    low, tall = first + is_tall[first], first + is_low[first]
    return len(first) >= 10 and bool((sizes[low] > 1.15 * sizes[tall]).mean() > 0.12)
