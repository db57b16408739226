"""Charts, diagrams, photographs and printed marks."""

from __future__ import annotations

from functools import cache
from itertools import combinations

import cv2
import numpy as np

from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import BOTTOM, CENTRE, LEFT, PAPER, RIGHT, Piece, beside, blank, stack
from tablegraph_data.table import Image

_SHADES = (40, 90, 130, 170, 205)
_TEXTURE = 1024


def figure(area: Area) -> Piece:
    """One picture or a grid of them, mostly with a caption."""
    dice = area.dice
    block = dice.pick((chart, chart, chart, chart, bar_list, pie, diagram, diagram, photo, photo))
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


def _put_inside(whole: Piece, piece: Piece, x: float, y: float) -> None:
    """Centre `piece` on a point, or as near as it fits."""
    if piece.width <= whole.width and piece.height <= whole.height:
        left = min(max(0, int(x - piece.width / 2)), whole.width - piece.width)
        whole.put(piece, left, min(max(0, int(y - piece.height / 2)), whole.height - piece.height))


def _legend(area: Area, count: int, across: bool) -> Piece:
    pen, size = area.pen(), area.em * 0.7
    swatch = area.dice.pick(((size, size), (3 * size, 2)))
    keys = [beside((blank(*swatch, _SHADES[n % 5]), pen.line(area.phrase(1, 2))), 5, CENTRE) for n in range(count)]
    legend = beside(keys, area.ems(1, 2)) if across else stack(keys, area.ems(0, 0.5))
    return legend.padded(4, 3, 4, 3).framed() if area.dice.chance(0.4) else legend


def chart(area: Area) -> Piece:
    """Bars, lines or points on axes, with ticks, grid lines, figures and a legend."""
    dice, area = area.dice, area.scaled(area.dice.pick((0.75, 0.85, 1)))
    pen, em, series = area.pen(), area.em, dice.between(1, 4)
    whole = blank(max(area.width, 12 * em), max(area.height, 8 * em))
    left, top, right, bottom = 4 * em, em, whole.width - em, whole.height - 2 * em
    step, grid = dice.pick((0.1, 0.25, 5, 10, 20, 500)), dice.pick((PAPER, PAPER, 0, 150, 200))
    has_second_axis, is_boxed = dice.chance(0.15), dice.chance(0.5)
    right -= 2 * em * has_second_axis
    for number, y in enumerate(np.linspace(bottom, top, dice.between(3, min(11, (bottom - top) // em))).astype(int)):
        whole.image[y, left:right], whole.image[y, left - 3 : left] = grid, 0
        tick = pen.line(f"{number * step:g}")
        _put_inside(whole, tick, left - 6 - tick.width / 2, y)
        if has_second_axis:
            _put_inside(whole, pen.line(f"{number * 5}%"), right + 1.6 * em, y)
    count = dice.between(3, max(3, min(14, (right - left) // (3 * em))))
    pitch, first, has_uprights = (right - left) / count, dice.pick((0, 1, 1995, 2012)), dice.chance(0.4)
    xs = (left + pitch * (np.arange(count) + 0.5)).astype(int)
    for number, x in enumerate(xs):
        whole.image[top:bottom, x] = grid if has_uprights else whole.image[top:bottom, x]
        _put_inside(whole, pen.line(str(first + number)), x, bottom + em)
    _plot(area, whole, xs, (top, bottom), series)
    whole.image[top:bottom, left] = whole.image[bottom, left:right] = 0
    if is_boxed:
        whole.image[top:bottom, right] = whole.image[top, left:right] = 0
    if dice.chance(0.5):
        _put_inside(whole, pen.line(area.phrase()).turned(), 0, whole.height / 2)
    parts = [area.pen("bold").line(area.phrase(2, 5))] * dice.chance(0.4) + [whole]
    parts += [pen.line(area.phrase())] * dice.chance(0.4)
    if dice.chance(0.35):
        parts.append(_legend(area, series + 1, across=True))
    elif dice.chance(0.5):
        _put_inside(whole, _legend(area, series + 1, across=False), right - 6 * em, top + 4 * em)
    whole = stack(parts, 2, CENTRE)
    return (whole.padded(5, 5, 5, 5).framed(area.house.rule_shade) if dice.chance(0.2) else whole).within(area.width)


def _plot(area: Area, whole: Piece, xs: np.ndarray, span: tuple[int, int], series: int) -> None:
    dice, (top, bottom) = area.dice, span
    kind, has_figures = dice.pick(("bars", "bars", "stacks", "lines", "lines", "points")), dice.chance(0.35)
    bar, floors = max(2, int((xs[1] - xs[0]) * 0.7) // (series if kind == "bars" else 1)), np.full(len(xs), bottom)
    for number in range(series):
        rises = np.array([dice.uniform(0.2, 0.9) for _ in xs]) * (bottom - top)
        rises = np.sort(rises) if kind == "lines" else rises / series if kind == "stacks" else rises
        ys, shade = (floors - rises).astype(int), _SHADES[(number + series) % 5]
        centres = xs + (bar * (2 * number + 1 - series) // 2 if kind == "bars" else 0)
        if kind == "lines":
            cv2.polylines(
                whole.image, [np.stack([xs, ys], 1).astype(np.int32)], False, (shade // 2,), dice.between(1, 2)
            )
        for x, y, floor in zip(centres.tolist(), ys.tolist(), floors.tolist(), strict=True):
            if kind in ("bars", "stacks"):
                whole.image[y:floor, x - bar // 2 : x + bar // 2] = shade
            else:
                cv2.circle(whole.image, (x, y), 3, (shade // 2,), dice.pick((-1, 1)))
            if has_figures and (kind != "bars" or bar > area.em):
                middle = (y + floor) / 2 if kind == "stacks" else y - 0.8 * area.em
                _put_inside(whole, area.pen().line(str(dice.between(5, 99))), x, middle)
        floors = ys if kind == "stacks" else floors


def bar_list(area: Area) -> Piece:
    """Level bars, with a column of names before them and a figure after each."""
    dice, pen = area.dice, area.pen(scale=0.85)
    thickness, shade, align = area.ems(0.6, 1.5), dice.pick(_SHADES), dice.pick((LEFT, RIGHT, RIGHT))
    shares = sorted((dice.uniform(0.05, 0.55) for _ in range(max(3, area.height // (2 * area.em)))), reverse=True)
    rows = []
    for share in shares if dice.chance(0.6) else dice.sample(shares, len(shares)):
        name = pen.line(area.phrase(), area.width // 3).aligned(area.width // 3, align)
        rows.append(beside((name, blank(share * area.width, thickness, shade), pen.line(f"{share:.0%}")), 6, CENTRE))
    return stack(rows, area.ems(0.2, 0.7)).within(area.width)


def pie(area: Area) -> Piece:
    dice, radius = area.dice, max(3 * area.em, min(area.height // 2, area.width // 4))
    disc = blank(2 * radius + 1, 2 * radius + 1)
    angles = [0, *sorted(dice.sample(range(20, 340, 20), dice.between(2, 6))), 360]
    for number, (start, stop) in enumerate(zip(angles, angles[1:], strict=False)):
        cv2.ellipse(disc.image, (radius, radius), (radius, radius), 0, start, stop, (_SHADES[number % 5],), -1)
    legend = _legend(area.scaled(0.85), len(angles) - 1, across=False)
    return beside((disc, legend), area.ems(1, 3), CENTRE).within(area.width)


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
    mark, shade = blank(size, size), dice.pick(_SHADES[:4])
    if dice.chance(0.5):
        cv2.circle(mark.image, (size // 2, size // 2), size // 2 - 3, (shade,), dice.pick((-1, 2, 4)))
    corners = np.array([(dice.between(0, size), dice.between(0, size)) for _ in range(dice.between(3, 7))], np.int32)
    cv2.fillPoly(mark.image, [corners], (dice.pick(_SHADES),))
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
