"""Lines of labelled tables: found as extraction finds them, and given the text of the labelled words on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.phrases import find_phrases
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.printing.reproduction import SMALLEST_UNIT, blemish
from tablegraph_data.generator.printing.sheets import Sheet
from tablegraph_data.table import Box, Example, Word, box_array

_LONGEST_LINE = 22  # units, as all lengths here are
_NARROWEST_SPACE = 0.15
_MISFIT = 0.45  # between the ends of the ink and of its labelled words
_LEADER = re.compile(r"\.{3,}$")


def labelled_lines(example: Example) -> Sheet:
    """The lines whose ink the labelled words account for exactly."""
    ink = find_ink(example.image)
    unit, words = ink.unit / ink.scale[1], example.table.words
    boxes = box_array(words)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    lines: list[Word] = []
    for phrase in find_phrases(ink):
        x0, y0, x1, y1 = phrase.input_box
        is_level = (boxes[:, 1] < (y0 + y1) / 2) & ((y0 + y1) / 2 < boxes[:, 3])
        inside = np.flatnonzero(is_level & (x0 < centres[:, 0]) & (centres[:, 0] < x1))
        own = [words[index] for index in inside[np.argsort(boxes[inside, 0])]]
        if own and max(abs(own[0].box[0] - x0), abs(own[-1].box[2] - x1)) < _MISFIT * unit:
            lines += _pieces(own, (x0, y0, x1, y1), unit)
    return Sheet(example.image, lines, unit)


def _pieces(words: list[Word], box: Box, unit: float) -> Iterator[Word]:
    """A line, cut between words where it is too long."""
    left, top, right, bottom = box
    text = words[0].text
    for before, word in zip(words, words[1:], strict=False):
        is_apart = word.box[0] - before.box[2] > _NARROWEST_SPACE * unit
        if is_apart and word.box[2] - left > _LONGEST_LINE * unit:
            yield Word(text, (left, top, before.box[2], bottom))
            left, text = word.box[0], word.text
        else:
            text += " " * is_apart + word.text
    yield Word(_LEADER.sub("", text) or text, (left, top, right, bottom))


def worsened(dice: Dice, sheet: Sheet) -> Sheet:
    """The sheet, perhaps at a lower resolution, with fresh blemishes."""
    image, lines, unit = sheet
    if unit > SMALLEST_UNIT + 1 and dice.chance(0.4):
        scale = dice.uniform(SMALLEST_UNIT + 0.5, min(unit, 9)) / unit
        image = np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        boxes = (box_array(lines) * scale).tolist()
        return Sheet(
            image, [replace(line, box=tuple(box)) for line, box in zip(lines, boxes, strict=True)], unit * scale
        )
    return Sheet(blemish(dice, image, unit), lines, unit) if dice.chance(0.5) else sheet
