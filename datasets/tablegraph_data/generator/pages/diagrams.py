"""Drawings with text in them: flow charts, block diagrams, circuits and pin-outs."""

from __future__ import annotations

from itertools import combinations

import cv2
import numpy as np

from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import CENTRE, PAPER, RIGHT, Piece, beside, blank, spread, stack


def schematic(area: Area) -> Piece:
    """A circuit, a plan or a map: strokes with short names scattered among them."""
    dice, pen, codes = area.dice, area.pen(scale=0.8), area.house.writer.codes()
    whole, step, is_square = blank(area.width, area.height), area.ems(1.5, 3), dice.chance(0.65)
    for _ in range(max(5, area.width * area.height // (50 * area.em**2))):
        x, y = (dice.between(1, max(1, length // step - 1)) * step for length in (area.width, area.height))
        far_x, far_y = x + dice.between(-4, 4) * step, y + dice.between(-2, 2) * step
        corners = [(x, y), (far_x, y), (far_x, far_y), (x, far_y)][: dice.between(2, 4)]
        points = np.array(corners) + (0 if is_square else [(dice.gauss(0, step), dice.gauss(0, step)) for _ in corners])
        cv2.polylines(whole.image, [points.astype(np.int32)], len(corners) == 4, (0,))
        whole.put_centred(pen.line(dice.pick((codes(), area.phrase(1, 2)))), x + step, y - 0.7 * area.em)
    return whole


def diagram(area: Area) -> Piece:
    """Labelled boxes on a loose grid, joined by lines."""
    dice, pen = area.dice, area.pen(scale=0.85)
    across, down = max(2, area.width // area.ems(8, 13)), max(2, area.height // area.ems(4, 7))
    width, height = max(7 * area.em, area.width // across), max(4 * area.em, area.height // down)
    whole, shade, is_boxed = blank(across * width, down * height), dice.pick((PAPER, PAPER, 225, 80)), dice.chance(0.8)
    centres = [(int((col + 0.5) * width), int((row + 0.5) * height)) for row in range(down) for col in range(across)]
    centres = [centre for centre in centres if dice.chance(0.75)] or centres
    for start, stop in combinations(centres, 2):
        steps = round(abs(start[0] - stop[0]) / width), round(abs(start[1] - stop[1]) / height)
        if max(steps) == 1 and dice.chance(0.15 if min(steps) else 0.7):
            cv2.line(whole.image, start, stop, (0,))
    for x, y in centres:
        box = pen.paragraph(area.phrase().split(), int(width * 0.65), align=CENTRE, most_lines=2).padded(2, 4, 2, 4)
        box = box.filled(shade).framed() if is_boxed else box
        left, top = x - box.width // 2, y - box.height // 2
        whole.image[top : top + box.height, left : left + box.width] = box.image
    return whole.within(area.width)


def layers(area: Area) -> Piece:
    """Columns of many small labelled boxes, as in the diagram of a network, maybe under thumbnails."""
    dice, pen = area.dice, area.pen(scale=0.8)
    count = dice.between(2, max(2, min(5, area.width // (8 * area.em))))
    width, link = int(area.width / count * dice.uniform(0.5, 0.85)), blank(1, area.ems(0.3, 1.2), 0)
    depth, has_thumbnails = max(3, area.height // (pen.face.height + link.height + 6)), dice.chance(0.4)
    shades, columns = dice.pick(((PAPER,), (PAPER, 225, 200), (230, 90))), []
    for _ in range(count):
        parts = [blank(3 * area.em, 3 * area.em, dice.between(40, 160))] * has_thumbnails
        for _ in range(depth - dice.pick((0, 0, 1, 2))):
            box = pen.line(area.phrase(1, 2), width - 4).aligned(width, CENTRE).padded(0, 2, 0, 2)
            parts += [link, box.filled(dice.pick(shades)).framed()]
        columns.append(stack(parts, 0, CENTRE))
    return spread(columns, area.width)


def pin_out(area: Area) -> Piece:
    """A chip's outline, with a number and a name at each leg."""
    dice, pen, codes = area.dice, area.pen(scale=0.85), area.house.writer.codes()
    gap, leg = area.ems(0.1, 0.8), blank(area.em, dice.pick((1, area.em // 2)), 90)
    legs = range(1, max(4, min(15, area.height // (pen.face.height + gap))))
    numbers = [stack((pen.line(str(first + number)) for number in legs), gap) for first in (0, len(legs))]
    body = spread(numbers, area.ems(5, 10)).padded(3, gap + 3, 3, gap + 3).framed()
    left = stack((beside((pen.line(codes()), leg), 4, CENTRE) for _ in legs), gap, RIGHT)
    right = stack((beside((leg, pen.line(codes())), 4, CENTRE) for _ in legs), gap)
    return beside((left, body, right), 0, CENTRE).within(area.width)


def arrow(area: Area) -> Piece:
    """Pointing right, across the area."""
    piece = blank(area.width, 6 * area.em)
    ends = (2, 4 * area.em), (area.width - 3, 4 * area.em)
    cv2.arrowedLine(piece.image, *ends, (area.dice.between(0, 150),), area.dice.between(1, 6), tipLength=0.35)
    return piece
