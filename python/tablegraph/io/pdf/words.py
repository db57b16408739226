"""Puts glyphs together as words."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from tablegraph.io.pdf.glyphs import (
    LETTER_GAP,
    OTHER_LINE,
    SAME_DIRECTION,
    Glyphs,
    Integers,
    Lengths,
    previous,
    run_hulls,
    runs,
)
from tablegraph.io.pdf.small_figures import with_small_figures
from tablegraph_data.geometry import Boxes

# In ems.
WORD_GAP = 0.9
NEXT_LINE = 1.35  # of one turned header; the next column's is further away
SLANTED = 0.17  # the sine of 10 degrees

_RIGHT_TO_LEFT = re.compile("[\u0591-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]")  # letters, not digits
_ALEF_LAM = re.compile("^([\u0622\u0623\u0625\u0627])(\u0644)$")


@dataclass
class LayerWord:
    text: str
    box: Boxes
    pieces: list[str]  # the text of each glyph, and the spaces of a turned header
    glyphs: Integers  # for each piece, the index of its glyph among those given


def words_of(given: Glyphs, upright: Lengths) -> list[LayerWord]:
    """`upright` is the direction of the table's lines. A header that runs another way is one word, with its spaces."""
    glyphs, indices = with_small_figures(given)
    is_same_line = np.abs(glyphs.drops) < OTHER_LINE
    starts_word = glyphs.follows_space | (glyphs.gaps > LETTER_GAP) | ~is_same_line
    is_turned = glyphs.directions @ upright < SAME_DIRECTION
    wraps = np.isfinite(glyphs.gaps) & ~is_same_line & (np.abs(glyphs.drops - NEXT_LINE / 2) < NEXT_LINE / 2)
    wraps &= glyphs.spans[:, 0] < previous(glyphs.spans[:, 1])
    is_spaced = is_turned & starts_word & (wraps | (is_same_line & (glyphs.gaps < WORD_GAP)))
    starts = starts_word & ~is_spaced
    pieces = glyphs.texts.copy()
    pieces[is_spaced] = " " + pieces[is_spaced]
    boxes, (firsts, stops) = run_hulls(glyphs.boxes, starts), runs(starts)
    is_slanted = is_turned & (np.abs(glyphs.directions).min(axis=1) > SLANTED)
    for index in np.flatnonzero(is_slanted[firsts]):
        boxes[index] = _over_its_foot(boxes[index], glyphs.boxes[firsts[index] : stops[index]], upright)
    texts = pieces.tolist()
    words = [
        LayerWord("".join(texts[first:stop]), box, texts[first:stop], indices[first:stop])
        for first, stop, box in zip(firsts.tolist(), stops.tolist(), boxes, strict=True)
    ]
    for word in words:
        if not word.text.isascii() and _RIGHT_TO_LEFT.search(word.text):
            word.text = in_logical_order(word.pieces, given.spans[word.glyphs[-1], 0] > given.spans[word.glyphs[0], 0])
    return words


def in_logical_order(pieces: list[str], runs_rightwards: bool) -> str:
    """The text of a Hebrew or Arabic word's glyphs, which some PDFs list as they stand, from left to right."""
    pieces = [_ALEF_LAM.sub(r"\2\1", piece) for piece in pieces]  # PDFium turns the ligature round with its word
    is_mixed = any(map(str.isalnum, _RIGHT_TO_LEFT.sub("", "".join(pieces))))  # then its order is unknown
    text = "".join(pieces[::-1] if runs_rightwards and not is_mixed else pieces)
    return _RIGHT_TO_LEFT.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def _over_its_foot(box: Boxes, glyphs: Boxes, upright: Lengths) -> Boxes:
    """A slanted header leans over other columns than its own, so its box is only as wide as its lowest glyph."""
    down = np.array([-upright[1], upright[0]])
    foot, axis = glyphs[np.argmax(glyphs[:, :2] @ down)], int(np.abs(upright).argmax())
    return np.where(np.arange(4) % 2 == axis, foot, box)
