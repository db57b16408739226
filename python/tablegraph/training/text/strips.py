"""From a sheet to examples: its lines, cut as imperfectly as extraction finds them, and packed into strips."""

from __future__ import annotations

import math
import re
from itertools import pairwise

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.ocr.alphabet import Label, encode
from tablegraph.ocr.crops import Crop, cut_line, frame_count, join_crops
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.printing.sheets import Sheet
from tablegraph_data.table import Box

STRIP_FRAMES = 96
ANY_MARK = -1

# Labels of real tables write footnote marks as plain text, so there they say nothing about what is raised.
_MAY_BE_RAISED = re.compile(r"\(\w{1,2}\)|(?<=[a-z%])\d\b|(?<=[a-z] )\d$|(?<=\d)(st|nd|rd|th)\b|\bTM\b|(?<=\d)[a-f]\b")


def strips_of(sheet: Sheet, dice: Dice | None, is_generated: bool) -> list[Arrays]:
    """With `dice`, boxes and sizes are a little off, as they are when found in the ink."""
    lines = []
    for line in sheet.lines:
        labels = encode(line.text) if is_generated else _real_labels(line.text)
        box, unit = _misjudged(dice, line.box, sheet.unit, is_generated) if dice else (line.box, sheet.unit)
        if labels is not None and _fewest_frames(labels) <= frame_count(box, unit) <= STRIP_FRAMES:
            lines.append((cut_line(sheet.image, box, unit), labels))
    return [_strip(some) for some in _packed(lines)]


def _real_labels(text: str) -> list[Label] | None:
    labels = encode(text)
    if labels and len(labels) == len(text):
        for match in _MAY_BE_RAISED.finditer(text):
            labels[match.start() : match.end()] = [(base, ANY_MARK) for base, _ in labels[match.start() : match.end()]]
    return labels


def _fewest_frames(labels: list[Label]) -> int:
    return len(labels) + sum(first[0] == second[0] for first, second in pairwise(labels))


def _misjudged(dice: Dice, box: Box, unit: float, is_exact: bool) -> tuple[Box, float]:
    x0, y0, x1, y1 = box
    is_far_off = dice.chance(0.12)
    shift = unit * dice.gauss(0, (0.12 if is_far_off else 0.04) if is_exact else 0.03)
    before, after = (unit * dice.uniform(-0.05, 0.14 if is_exact else 0.05) for _ in range(2))
    error = dice.gauss(0.04, 0.18 if is_far_off else 0.07) if is_exact else dice.gauss(0, 0.05)
    return (x0 - before, y0 + shift, max(x1 + after, x0), y1 + shift), unit * math.exp(max(error, -0.35))


def _packed(lines: list[tuple[Crop, list[Label]]]) -> list[list[tuple[Crop, list[Label]]]]:
    """Each line in the first strip with room for it, longest first."""
    strips: list[list[tuple[Crop, list[Label]]]] = []
    rooms: list[int] = []
    for line in sorted(lines, key=lambda line: -len(line[0])):
        index = next((index for index, room in enumerate(rooms) if room >= len(line[0])), len(rooms))
        if index == len(rooms):
            strips.append([])
            rooms.append(STRIP_FRAMES)
        strips[index].append(line)
        rooms[index] -= len(line[0])
    return strips


def _strip(lines: list[tuple[Crop, list[Label]]]) -> Arrays:
    labels = [(*label, number) for number, (_, own) in enumerate(lines, 1) for label in own]
    return join_crops([crop for crop, _ in lines]) | {"labels": np.array(labels, np.int32).reshape(-1, 3)}
