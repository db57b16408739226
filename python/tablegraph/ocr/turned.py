"""Reads headers that are turned on their side. They fall into piles of narrow, illegible phrases that nearly touch."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tablegraph.blobs import Blobs, PixelBoxes, groups, paint
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.orientation import CLEAR_LEAD, legible
from tablegraph.ocr.words import Reading, least_sure
from tablegraph_data.geometry import centred_in
from tablegraph_data.table import Image, Word

# In units.
PILE_GAP, LOWEST_PILE, WIDEST_IN_PILE = 0.36, 2.0, 2.0
WIDEST_SPACE = 0.8
SIDE = 0.35  # kept on either side of a pile, for the tails of its letters

SURE = 0.9
DOUBTFUL_SHARE = 0.4  # of a pile's phrases


def with_turned_text(
    image: Image, lines: list[list[Reading]], read: Callable[[Image, float], list[Word]]
) -> tuple[list[list[Reading]], list[Word]]:
    """The lines that are upright, and the words that `read`, given the unit, finds in the others once turned."""
    if not lines:
        return lines, []
    ink = lines[0][0].phrase.ink
    boxes = np.array([(*line[0].phrase.box[:2], *line[-1].phrase.box[2:]) for line in lines])
    is_sure = np.array([least_sure(line) >= SURE and line[0].text[-1:].isalnum() for line in lines])
    figures = boxes[is_sure & [len(line[0].text) > 1 and line[0].text[-1].isdigit() for line in lines]]
    is_tried, is_turned, turned = np.zeros(len(lines), bool), np.zeros(len(lines), bool), []
    for pile in _piles(boxes, is_sure, ink):
        if is_tried[centred_in(boxes, pile.astype(float))].any():
            continue
        box = _whole_line(pile, figures, ink)
        inside = centred_in(boxes, box.astype(float))
        is_tried |= inside
        words = max((_read_turned(image, box, ink, turns, read) for turns in (-1, 1)), key=legible)
        if legible(words) > CLEAR_LEAD * legible(word for index in np.flatnonzero(inside) for word in lines[index]) + 1:
            is_turned |= inside
            turned += words
    return [line for line, gone in zip(lines, is_turned, strict=True) if not gone], turned


def _piles(boxes: PixelBoxes, is_sure: np.ndarray, ink: Ink) -> Iterator[PixelBoxes]:
    narrow = np.flatnonzero(boxes[:, 2] - boxes[:, 0] < WIDEST_IN_PILE * ink.unit)
    if np.count_nonzero(~is_sure[narrow]) < 2:
        return
    piles = Blobs(paint(ink.mask.shape, boxes[narrow] + np.round(PILE_GAP / 2 * ink.unit * np.array([0, -1, 0, 1]))))
    pile_of = piles.labels[boxes[narrow, 1], boxes[narrow, 0]] - 1
    for members in groups(pile_of):
        pile = pile_of[members[0]]
        if piles.height[pile] > LOWEST_PILE * ink.unit and np.mean(~is_sure[narrow[members]]) > DOUBTFUL_SHARE:
            yield piles.boxes[pile]


def _whole_line(pile: PixelBoxes, figures: PixelBoxes, ink: Ink) -> PixelBoxes:
    """The pile's box, grown up and down over spaces as far as a rule or an upright figure."""
    x0, y0, x1, y1 = pile.tolist()
    side = round(SIDE * ink.unit)
    x0, x1 = max(0, x0 - side), x1 + side
    is_inked = np.asarray(ink.mask[:, x0 + side // 2 : x1 - side // 2].any(axis=1))
    is_wall = np.asarray(ink.mask[:, x0:x1].all(axis=1))
    for _, top, _, bottom in figures[(figures[:, 0] < x1) & (figures[:, 2] > x0)].tolist():
        is_wall[top:bottom] |= not top < (y0 + y1) // 2 < bottom
    ends = []
    for step in (-1, 1):
        row = end = (y0 + y1) // 2
        while 0 <= row + step < len(is_wall) and not is_wall[row + step] and abs(row - end) < WIDEST_SPACE * ink.unit:
            row += step
            end = row if is_inked[row] else end
        ends.append(end + step * min(abs(row - end), side))
    return np.array([x0, ends[0], x1, ends[1] + 1])


def _read_turned(
    image: Image, box: PixelBoxes, ink: Ink, turns: int, read: Callable[[Image, float], list[Word]]
) -> list[Word]:
    left, top, right, bottom = (box / np.tile(ink.scale, 2)).round().astype(int).tolist()
    crop, unit = image[top:bottom, left:right], ink.unit / ink.scale[1]
    if not crop.size:
        return []
    border = round(unit)
    crop = np.pad(crop, border, constant_values=np.median(crop))
    (height, width), words = crop.shape, []
    for word in read(np.rot90(crop, turns).copy(), unit):
        x0, y0, x1, y1 = word.box
        upright = (y0, height - x1, y1, height - x0) if turns == -1 else (width - y1, x0, width - y0, x1)
        corners = (np.add(upright, (left, top, left, top)) - border).clip(0, image.shape[::-1] * 2)
        words.append(replace(word, box=tuple(corners.tolist())))
    return words
