"""Figures with their captions, diagrams, photographs and printed marks."""

from __future__ import annotations

from functools import cache
from itertools import combinations

import cv2
import numpy as np

from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.charts import SHADES, bar_list, chart, dot_plot, heat_map, pie
from tablegraph_data.generator.pages.pieces import (
    BOTTOM,
    CENTRE,
    LEFT,
    PAPER,
    Piece,
    beside,
    blank,
    stack,
)
from tablegraph_data.table import Image

_TEXTURE = 1024


def figure(area: Area) -> Piece:
    """One picture or a grid of them, mostly with a caption."""
    dice = area.dice
    block = dice.pick(
        (*[chart] * 6, bar_list, dot_plot, heat_map, pie, diagram, diagram, schematic, schematic, photo, photo)
    )
    across = dice.between(1, max(1, min(4, area.width // (15 * area.em))))
    down = dice.pick((1, 1, 2)) if area.height > 28 * area.em else 1
    height = min(area.height / down - 5 * area.em, area.width / across * dice.uniform(0.45, 0.9), 24 * area.em)
    lettered = across > 1 and dice.chance(0.6)

    def part(room: Area) -> Piece:
        piece = block(room.sized(room.width * (1 if across > 1 else dice.uniform(0.65, 1)))).aligned(room.width, CENTRE)
        return stack((piece, room.pen().line(f"(a) {room.phrase(1, 2)}", room.width)), 3, CENTRE) if lettered else piece

    parts = [
        area.sized(height=max(height, 7 * area.em)).columns([part] * across, area.ems(0.5, 2)) for _ in range(down)
    ]
    if dice.chance(0.8):
        words = [f"Figure {dice.between(1, 12)}.", *area.words(3, dice.pick((8, 30)))]
        caption = area.pen(dice.pick(("regular", "bold")), 0.9).paragraph(
            words, area.width, align=dice.pick((LEFT, CENTRE))
        )
        parts.insert(dice.pick((0, down, down, down)), caption)
    return stack(parts, area.ems(0.4, 1.2))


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


@cache
def _texture(kind: str) -> Image:
    """A large picture to cut photographs from: shapes at every scale, in grey or as a printer's dots."""
    if kind == "halftone":
        wave = np.sin(np.arange(_TEXTURE) * 1.3)
        return ((_texture("grey") > 128 + 110 * np.outer(wave, wave)) * PAPER).astype(np.uint8)
    random = np.random.default_rng(0)
    layers = (cv2.resize(random.normal(size=(n, n)), (_TEXTURE, _TEXTURE)) / n**0.4 for n in (6, 16, 48, 128, 400))
    field = sum(layers)
    return np.asarray((130 + 110 * field + 35 * np.sign(np.sin(9 * field))).clip(0, PAPER), np.uint8)


def photo(area: Area) -> Piece:
    dice, texture = area.dice, _texture(area.dice.pick(("grey", "grey", "grey", "halftone")))
    width, height = min(area.width, _TEXTURE), min(area.height, _TEXTURE)
    x, y = dice.between(0, _TEXTURE - width), dice.between(0, _TEXTURE - height)
    return Piece(texture[y : y + height, x : x + width].copy())


def logo(area: Area) -> Piece:
    dice, size = area.dice, area.ems(2.5, 6)
    mark, shade = blank(size, size), dice.pick(SHADES[:4])
    if dice.chance(0.5):
        cv2.circle(mark.image, (size // 2, size // 2), size // 2 - 3, (shade,), dice.pick((-1, 2, 4)))
    corners = np.array([(dice.between(0, size), dice.between(0, size)) for _ in range(dice.between(3, 7))], np.int32)
    cv2.fillPoly(mark.image, [corners], (dice.pick(SHADES),))
    name = area.pen("bold", dice.pick((1.4, 1.8, 2.4))).line(dice.pick(area.house.wording.companies).split()[0])
    forms = ((mark,), (name,), (mark, name), (mark, name))
    return beside(dice.pick(forms), area.em / 2, dice.pick((CENTRE, BOTTOM))).within(area.width)


def barcode(area: Area) -> Piece:
    """Bars over their number, or a square code."""
    dice = area.dice
    bits = np.frombuffer(dice.randbytes(625), np.uint8) // 128 * np.uint8(PAPER)
    if dice.chance(0.5):
        module = dice.between(2, 4)
        return Piece(bits.reshape(25, 25).repeat(module, 0).repeat(module, 1)).within(area.width)
    bars = Piece(np.tile(bits[: dice.between(60, 110)].repeat(2), (area.ems(2, 4), 1)))
    return stack((bars, area.pen(scale=0.85).line(str(dice.getrandbits(40)))), 1, CENTRE).within(area.width)


def scribble(area: Area) -> Piece:
    """A signature."""
    dice, piece = area.dice, blank(min(area.width, area.ems(6, 11)), area.ems(2, 3.5))
    xs = np.linspace(6, piece.width - 6, 18)
    points = np.array([(x + dice.uniform(-9, 9), dice.uniform(0.1, 0.9) * piece.height) for x in xs], np.int32)
    cv2.polylines(piece.image, [points], False, (40,), 1, cv2.LINE_AA)
    return piece
