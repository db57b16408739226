"""Figures with their captions, photographs and printed marks."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.charts import SHADES, bar_list, chart, dot_plot, heat_map, pie
from tablegraph_data.generator.pages.diagrams import diagram, layers, pin_out, schematic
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
    block = dice.weighted(_PICTURES)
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
    """A photograph that fills the area, in grey or screened."""
    dice, texture = area.dice, _texture(area.dice.pick(("grey", "grey", "grey", "halftone")))
    width, height = min(area.width, _TEXTURE), min(area.height, _TEXTURE)
    x, y = dice.between(0, _TEXTURE - width), dice.between(0, _TEXTURE - height)
    return Piece(texture[y : y + height, x : x + width].copy())


def dots(area: Area) -> Piece:
    """A coarse halftone screen, a dither or plain noise, whose dots are the size of letters."""
    dice, grain = area.dice, area.dice.pick((1, 2, 3, 4))
    tones = photo(area.sized(area.width / grain, area.height / grain)).image // 2 + dice.between(40, 120)
    y, x = np.arange(len(tones), dtype=np.float32)[:, None], np.arange(tones.shape[1], dtype=np.float32)
    pitch = np.float32(2 * np.pi * grain / dice.uniform(max(5, 3 * grain), 16))
    noise = np.frombuffer(dice.randbytes(tones.size), np.uint8).reshape(tones.shape)
    square, slanted = np.sin(pitch * x) * np.sin(pitch * y), (np.sin(pitch * x) + np.sin(pitch * y)) / 2
    thresholds = dice.pick((noise, 128 + 127 * square, 128 + 127 * slanted))
    image = noise if dice.chance(0.1) else (tones > thresholds) * np.uint8(PAPER)
    return Piece(image.repeat(grain, 0).repeat(grain, 1))


def _labelled_photo(area: Area) -> Piece:
    """A dark picture, such as a micrograph, with a few white labels."""
    picture = Piece(photo(area).image // area.dice.between(2, 5))
    labels = blank(picture.width, picture.height)
    for _ in range(area.dice.between(2, 9)):
        x, y = (area.dice.between(0, 4) * length / 4 for length in (labels.width, labels.height))
        labels.put_centred(area.pen("bold").line(area.phrase(1, 2)), x, y)
    return Piece(np.maximum(picture.image, ~labels.image))


def logo(area: Area) -> Piece:
    """A firm's mark, its name, or both."""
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


_PICTURES: dict[Block, float] = {
    **{chart: 7, bar_list: 2.5, dot_plot: 0.7, heat_map: 0.7, pie: 1},
    **{diagram: 2, layers: 2, schematic: 1.5, pin_out: 1.2, photo: 1.2, _labelled_photo: 1.2},
}
