"""Leaves out what has been read and is no text: dirt, typed rules, and slivers that the image's edge cuts off."""

from __future__ import annotations

import re

from tablegraph.ocr.lines import LARGEST_DOT, SMALLEST_LETTER
from tablegraph.ocr.opinions import share_with
from tablegraph.ocr.words import Reading

SURE = 0.8
MOST_STRAY_DOTS = 3  # beyond a share of the lines; more lone dots are dirt or the remains of leaders
STRAY_DOT_SHARE = 0.3
LARGEST_SPECK = 0.22  # units
PALE = 0.3  # of the usual ink
TYPED_RULE = 4, 0.58  # units: a row of = is wider and lower than this
FEWEST_IN_DIRT = 2  # specks
BASELINE_SLACK = 0.12  # units

_DOTS = re.compile(r"[. ]+")
_NOT_TEXT = re.compile(r"[-–—_=~.· ]{4,}|[_.,·'‘’ ]+")


def without_debris(lines: list[list[Reading]]) -> list[list[Reading]]:
    """A line that is only a dot or two stays if it rests on a line of text in a clean image."""
    specks = [line for line in lines if len(line) == 1 and _is_speck(line[0], lines)]
    for (speck,) in specks:
        speck.revise({".": 1 - speck.opinion.get("", 0)})
    kept = [line for whole in lines if (line := [word for word in whole if not _is_debris(word, len(whole) == 1)])]
    if len(specks) >= FEWEST_IN_DIRT:
        kept = _without_scratches(kept)
    dots = [line for line in lines if len(line) == 1 and _DOTS.fullmatch(line[0].text) and len(line[0].text) < 4]
    if len(dots) <= MOST_STRAY_DOTS + STRAY_DOT_SHARE * len(kept):
        kept += [line for line in dots if share_with(line[0].opinion, ".") > SURE and _rests_on_a_line(line[0], kept)]
    return kept


def _size(word: Reading) -> tuple[float, float]:
    x0, y0, x1, y1 = word.phrase.box
    return (x1 - x0) / word.phrase.ink.unit, (y1 - y0) / word.phrase.ink.unit


def _is_speck(word: Reading, lines: list[list[Reading]]) -> bool:
    """Cut out alone, a fat dot looks like a bullet; but a bullet floats above its line."""
    size = max(_size(word))
    return size < LARGEST_SPECK or (word.text == "•" and size < LARGEST_DOT and _rests_on_a_line(word, lines))


def _without_scratches(lines: list[list[Reading]]) -> list[list[Reading]]:
    """In a dirty image, a low mark that is level with no letters would only make a row of its own."""
    is_low = [all(_size(word)[1] < SMALLEST_LETTER for word in line) for line in lines]
    rows = {y for line, low in zip(lines, is_low, strict=True) if not low for y in range(*line[0].phrase.box[1::2])}
    return [line for line, low in zip(lines, is_low, strict=True) if not low or line[0].phrase.box[1] in rows]


def _is_debris(word: Reading, is_alone: bool) -> bool:
    (x0, y0, x1, y1), ink = word.phrase.box, word.phrase.ink
    width, height = _size(word)
    is_doubtful = word.confidence < SURE or not word.text
    if (y0 == 0 or y1 == ink.mask.shape[0]) and height < (0.7 if is_doubtful else 0.55):
        return True
    if (x0 == 0 or x1 == ink.mask.shape[1]) and width < 0.4 and (is_doubtful or not word.text.isdigit()):
        return True
    is_pale = ink.strength[y0:y1, x0:x1].max() < PALE * ink.darkness
    if is_pale and height > LARGEST_SPECK and (is_doubtful or not any(map(str.isalnum, word.text))):
        return True  # a corner of a watermark
    if height < TYPED_RULE[1] and width > TYPED_RULE[0] and (is_doubtful or not any(map(str.isascii, word.text))):
        return True
    if not word.text:  # what is as large and as solid as a letter stays, to make its cell unsure
        is_solid = ink.mask[y0:y1, x0:x1].mean() > 0.25
        return not (is_alone and is_solid and min(height, width) > SMALLEST_LETTER)
    if _NOT_TEXT.fullmatch(word.text):
        return is_alone or len(word.text) > 1 or word.text == "."
    return (
        is_alone
        and word.confidence < 0.6
        and (height < SMALLEST_LETTER or width < 0.27)
        and word.opinion.get("", 0) > 0.1
    )


def _rests_on_a_line(dots: Reading, lines: list[list[Reading]]) -> bool:
    _, top, _, bottom = dots.phrase.box
    slack = BASELINE_SLACK * dots.phrase.ink.unit
    return bottom - top >= slack and any(
        abs(line[0].phrase.box[3] - bottom) <= slack and _size(line[0])[1] > SMALLEST_LETTER for line in lines
    )
