"""Ticks, crosses and check boxes as forms and web pages draw them, which is in more ways than fonts do."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from tablegraph_data.generator.dice import Dice
from tablegraph_data.table import Image

_SIDE = 64  # marks are drawn on a square of this size, then reduced
_INK = (255,)


def _stroke(dice: Dice, canvas: Image, corners: list[tuple[float, float]], inset: float, ink: int) -> None:
    points = np.array([(x + dice.gauss(0, 0.03), y + dice.gauss(0, 0.03)) for x, y in corners])
    points = _SIDE * (inset + (1 - 2 * inset) * points)
    cv2.polylines(canvas, [points.round().astype(np.int32)], False, (ink,), dice.between(5, 11))


def _tick(dice: Dice, canvas: Image, inset: float, ink: int = 255) -> None:
    _stroke(dice, canvas, [(0, dice.uniform(0.45, 0.65)), (0.33, 0.95), (1, dice.uniform(0, 0.2))], inset, ink)


def _cross(dice: Dice, canvas: Image, inset: float, ink: int = 255) -> None:
    _stroke(dice, canvas, [(0, 0), (1, 1)], inset, ink)
    _stroke(dice, canvas, [(0, 1), (1, 0)], inset, ink)


def _frame(dice: Dice) -> Image:
    canvas = np.full((_SIDE, _SIDE), 255, np.uint8)
    width = dice.between(3, 7)
    canvas[width:-width, width:-width] = 0
    return canvas


def _reduced(dice: Dice, canvas: Image, height: int) -> Image:
    side = round(height * dice.uniform(0.95, 1.5))
    return np.asarray(cv2.resize(canvas, (side, side), interpolation=cv2.INTER_AREA))


def _bare_or_on_disc(dice: Dice, height: int, draw: Callable[[Dice, Image, float, int], None], disc: float) -> Image:
    canvas = np.zeros((_SIDE, _SIDE), np.uint8)
    if dice.chance(disc):
        cv2.circle(canvas, (_SIDE // 2, _SIDE // 2), _SIDE // 2, _INK, cv2.FILLED)
        draw(dice, canvas, 0.28, 0)
    else:
        draw(dice, canvas, 0.1, 255)
    return _reduced(dice, canvas, height)


def _marked_box(dice: Dice, height: int) -> Image:
    canvas = _frame(dice)
    if dice.chance(0.25):
        canvas[:] = 255
        _tick(dice, canvas, 0.22, 0)
    elif dice.chance(0.12):
        canvas[15:-15, 15:-15] = 255
    else:
        dice.pick((_tick, _cross))(dice, canvas, dice.uniform(0.05, 0.27))
    return _reduced(dice, canvas, height)


DRAWN_MARKS: dict[str, Callable[[Dice, int], Image]] = {
    "✓": lambda dice, height: _bare_or_on_disc(dice, height, _tick, disc=0.25),
    "✗": lambda dice, height: _bare_or_on_disc(dice, height, _cross, disc=0.35),  # bare, it is nearly an X
    "☑": _marked_box,
    "☐": lambda dice, height: _reduced(dice, _frame(dice), height),
}
