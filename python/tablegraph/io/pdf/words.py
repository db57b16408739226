"""Puts glyphs together as words."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from tablegraph.io.pdf.glyphs import SAME_DIRECTION, Glyphs, Integers, Lengths, run_hulls, runs
from tablegraph.io.pdf.small_figures import with_small_figures
from tablegraph_data.geometry import Boxes, Flags

# In ems.
LETTER_GAP = 0.23  # columns can be made by moving the pen alone, with no space between them
WORD_GAP = 0.9
OTHER_LINE = 0.8
NEXT_LINE = 1.35  # of one turned header; the next column's is further away
SOLID_LEADER_GAP, LEADER_GAP, SPACED_LEADER_GAP = 0.05, 0.6, 1.5
UNEVEN_PITCH = 0.2  # as a share of a leader's pitch
FEWEST_IN_LEADER, FEWEST_IN_RULE = 4, 8
SLANTED = 0.17  # the sine of 10 degrees

_DOTS = {".": 1, "·": 1, "․": 1, "…": 3}
_RULES = dict.fromkeys("-_=", 1)
_RIGHT_TO_LEFT = re.compile("[\u0591-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]")  # letters, not digits
_ALEF_LAM = re.compile("^([\u0622\u0623\u0625\u0627])(\u0644)$")


@dataclass
class LayerWord:
    text: str
    box: Boxes
    pieces: list[str]  # the text of each glyph, and the spaces of a turned header
    glyphs: Integers  # for each piece, the index of its glyph among those given


def words_of(glyphs: Glyphs, upright: Lengths) -> list[LayerWord]:
    """`upright` is the direction of the table's lines. A header that runs another way is one word, with its spaces."""
    indices = np.flatnonzero(~(is_drawing := _are_drawing(glyphs)))
    if not len(indices):
        return []
    glyphs, order = with_small_figures(glyphs.without(is_drawing))
    glyphs, indices = glyphs[order], indices[order]
    is_same_line = np.abs(glyphs.drops) < OTHER_LINE
    starts_word = glyphs.follows_space | (glyphs.gaps > LETTER_GAP) | ~is_same_line
    is_turned = glyphs.directions @ upright < SAME_DIRECTION
    wraps = np.isfinite(glyphs.gaps) & ~is_same_line & (np.abs(glyphs.drops - NEXT_LINE / 2) < NEXT_LINE / 2)
    wraps &= glyphs.spans[:, 0] < np.roll(glyphs.spans[:, 1], 1)
    is_spaced = is_turned & starts_word & (wraps | (is_same_line & (glyphs.gaps < WORD_GAP)))
    starts = starts_word & ~is_spaced
    pieces = glyphs.texts.copy()
    pieces[is_spaced] = " " + pieces[is_spaced]
    boxes, (firsts, stops) = run_hulls(glyphs.boxes, starts), runs(starts)
    is_slanted = is_turned & (np.abs(glyphs.directions).min(axis=1) > SLANTED)
    for word in np.flatnonzero(is_slanted[firsts]):
        boxes[word] = _over_its_foot(boxes[word], glyphs.boxes[firsts[word] : stops[word]], upright)
    texts = pieces.tolist()
    words = [
        LayerWord("".join(texts[first:stop]), box, texts[first:stop], indices[first:stop])
        for first, stop, box in zip(firsts.tolist(), stops.tolist(), boxes, strict=True)
    ]
    for word, first, stop in zip(words, firsts, stops, strict=True):
        if not word.text.isascii():
            runs_rightwards = glyphs.spans[stop - 1, 0] > glyphs.spans[first, 0]
            text = in_logical_order(word.pieces, runs_rightwards) if _RIGHT_TO_LEFT.search(word.text) else word.text
            word.text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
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


def _are_drawing(glyphs: Glyphs) -> Flags:
    """Whether each is part of a dot leader or of a rule that was typed."""
    is_drawing = np.zeros(len(glyphs), bool)
    texts = glyphs.texts.tolist()
    is_alone = glyphs.follows_space & np.roll(glyphs.follows_space, -1)
    for counts, fewest in ((_DOTS, FEWEST_IN_LEADER), (_RULES, FEWEST_IN_RULE)):
        weights = np.array([counts.get(text, 0) for text in texts], int)
        if weights.sum() < fewest:
            continue
        widest = np.where(is_alone, SPACED_LEADER_GAP, LEADER_GAP) if counts is _DOTS else LETTER_GAP
        goes_on = (weights * np.roll(weights, 1) > 0) & (glyphs.gaps < widest) & (np.abs(glyphs.drops) < OTHER_LINE)
        firsts, stops = runs(~goes_on)
        is_long = np.add.reduceat(weights, firsts) >= fewest
        for first, stop in zip(firsts[is_long].tolist(), stops[is_long].tolist(), strict=True):
            # The full stop of "Inc. ......" and the point of "...... .5" touch their word and not the leader.
            is_solid = glyphs.gaps[stop - 2] < SOLID_LEADER_GAP < LETTER_GAP < glyphs.gaps[first + 1]
            keeps_first = is_solid and _touches(glyphs, first)
            pitches = np.diff(glyphs.spans[first:stop, 0])
            is_out_of_step = abs(pitches[-1] - pitches[len(pitches) // 2]) > UNEVEN_PITCH * abs(pitches[-1])
            keeps_last = is_out_of_step and _touches(glyphs, stop) and texts[stop].isdigit()
            is_drawing[first + keeps_first : stop - keeps_last] = True
    return is_drawing


def _touches(glyphs: Glyphs, index: int) -> bool:
    """Whether this glyph goes on with the word of the one before."""
    return (
        0 < index < len(glyphs) and glyphs.tokens[index] == glyphs.tokens[index - 1] and glyphs.gaps[index] < LETTER_GAP
    )
