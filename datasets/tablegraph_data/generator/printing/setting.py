"""Sets lines on a sheet, among rules, leaders and dirt, as the cells of a table stand."""

from __future__ import annotations

import re
from collections.abc import Iterator

import cv2
import numpy as np

from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.printing.typefaces import Face, has_glyphs
from tablegraph_data.table import Box, Image, Word

_ROWS = 7
_WIDTH = 44  # in heights of a capital, as all lengths here are
_LONGEST_LINE = 22
_FAINT_START = re.compile(r"[-−–—.][\d%]")


class Setter:
    """Sets one sheet, with habits of its own."""

    def __init__(self, dice: Dice, face: Face, scale: tuple[float, float], on_screen: bool) -> None:
        self._dice, self._face = dice, face
        unit = face.height
        # Many renderers start each glyph on a whole pixel, which in small print can push a point into a digit.
        self._grid = (1 / scale[0], 1 / scale[1]) if not on_screen and dice.chance(0.4) else (1.0, 1.0)
        self._pitch = unit * dice.pick((dice.uniform(1.45, 1.9), dice.uniform(1.7, 2.6)))
        self.row_edges = [round(unit + row * self._pitch) for row in range(_ROWS + 1)]
        self.coverage = np.zeros((self.row_edges[-1] + unit, _WIDTH * unit), np.uint8)
        self._tracking = 0 if on_screen else unit * dice.pick((0, 0, dice.gauss(0, 0.025), dice.uniform(-0.07, 0.16)))
        self._space = face.space * (1 if face.is_monospaced else dice.uniform(0.9, 1.35)) + max(0, self._tracking)
        self._unevenness = 0 if on_screen else unit * dice.pick((0, 0, 0, 0.05))
        self._slope = 0 if on_screen else dice.pick((0, 0, 0, dice.gauss(0, 0.006)))
        self._rule_width = max(1, round(unit * dice.uniform(0.03, 0.16)))
        self._rule_ink = dice.pick((255, 255, dice.between(60, 255)))
        self._rule_dash = max(1, round(unit * dice.uniform(0.1, 0.4))) if dice.chance(0.15) else _WIDTH * unit
        self._across, self._upright = dice.pick((0, 0.3, 1)), dice.pick((0, 0, 0.9))
        self._is_cramped = dice.chance(0.25)  # its upright rules may touch the text, or be double
        self._rule_before: float | None = None  # where the rule starts that stands just before the next line
        self._underlined, self._leaders = dice.pick((0, 0, 0, 0.4)), dice.pick((0, 0, 0, 0.3))
        self._ligatures = dice.chance(0.5) and not face.is_monospaced and has_glyphs(face.font, "ﬁﬂ")

    def fill(self, texts: Iterator[str]) -> list[Word]:
        dice, unit, lines = self._dice, self._face.height, []
        is_ruled = False
        for top, bottom in zip(self.row_edges, self.row_edges[1:], strict=False):
            baseline = round((top + bottom + unit) / 2 + dice.uniform(-0.3, 0.2) * (self._pitch - 1.45 * unit))
            is_ruled_above, is_ruled = is_ruled, dice.chance(self._across)
            if is_ruled:
                self._rule(0, bottom, self.coverage.shape[1], bottom + self._rule_width)
                if dice.chance(0.1):
                    start = unit * dice.uniform(1, _WIDTH - 4)
                    lines.append(
                        Word("", (start, bottom, start + unit * dice.uniform(0.2, 2), bottom + self._rule_width))
                    )
            x, self._rule_before = float(unit), None
            while x < (_WIDTH - 8) * unit:
                line = self._set(next(texts), x, baseline)
                if line:
                    x = self._surround(line, top, bottom, baseline, lines)
                    if self._pitch < 2.1 * unit and dice.chance(0.05):  # a broken rule passes for part of the text
                        x0, y0, x1, y1 = line.box
                        is_above = is_ruled_above and dice.chance(0.5)
                        line.box = x0, top if is_above else y0, x1, bottom if is_ruled and not is_above else y1
                x += 0 if line else unit
        return lines

    def _set(self, text: str, x: float, baseline: int) -> Word | None:
        """Sets as many of the words as there is room for."""
        face, random, step = self._face, self._dice.random, self._grid[0]
        baseline = round(round(baseline / self._grid[1]) * self._grid[1])
        end = min(x + _LONGEST_LINE * face.height, (_WIDTH - 1) * face.height)
        kept, places, start = [], [], x
        for word in text.split():
            shown = word.replace("fi", "ﬁ").replace("fl", "ﬂ") if self._ligatures else word
            pasted = []
            for glyph in map(face.__getitem__, shown):
                left = round((x + self._unevenness * (random() - 0.5)) // step * step) + glyph.left
                pasted.append((glyph.coverage, left, baseline + glyph.top + round(self._slope * (x - start))))
                x += glyph.advance + self._tracking
            if x > end:
                break
            kept.append(word)
            places += pasted
            x += self._space + self._tracking
        if not kept:
            return None
        x0, y0, x1, y1 = self._paste(places)
        if _FAINT_START.match(kept[0]) and self._dice.chance(0.3):  # missed when the ink was found, but still in sight
            x0 = places[1][1]
        return Word(" ".join(kept), (x0, y0, x1, y1))

    def _paste(self, places: list[tuple[Image, int, int]]) -> Box:
        canvas, rights, bottoms = self.coverage, [], []
        for coverage, left, top in places:
            height, width = coverage.shape
            window = canvas[top : top + height, left : left + width]
            if window.shape == coverage.shape:
                np.maximum(window, coverage, out=window)
            rights.append(left + width)
            bottoms.append(top + height)
        return places[0][1], min(place[2] for place in places), max(rights), max(bottoms)

    def _surround(self, line: Word, top: int, bottom: int, baseline: int, lines: list[Word]) -> float:
        """Adds the line to `lines` and draws what goes with it. Returns where the next one may start."""
        dice, unit = self._dice, self._face.height
        x0, y0, x, y1 = line.box
        lines.append(line)
        swallows_rule = 0.2 if self._is_cramped else 0.02
        if self._rule_before is not None and dice.chance(swallows_rule):
            line.box = self._rule_before, y0, x, y1
        self._rule_before = None
        if dice.chance(self._underlined):
            y, overhang = min(baseline + unit * dice.uniform(0.1, 0.42), bottom), unit * dice.pick((0, 0.2, 0.8))
            for offset in dice.pick(((0,), (0,), (0, 2.5 * self._rule_width))):
                self._rule(x0 - overhang, y + offset, x + overhang, y + offset + self._rule_width)
        if line.text[-1].isalpha() and dice.chance(self._leaders):
            dots = dice.pick(("." * dice.between(5, 10), ". " * dice.between(4, 6)))
            if (leader := self._set(dots, x + unit * dice.uniform(0.05, 0.6), baseline)) and leader.text.count(".") > 3:
                if dice.chance(0.3):
                    line.box = x0, y0, leader.box[2], y1
                elif dice.chance(0.3):
                    lines.append(Word("", leader.box))
            x = leader.box[2] if leader else x
        if dice.chance(self._upright):
            gaps = (-0.03, 0.3) if self._is_cramped else (0.08, 0.8)
            self._rule_before = start = x + unit * dice.uniform(*gaps)
            for offset in (0, 2.2) if self._is_cramped and dice.chance(0.2) else (0,):
                x = start + (offset + 1) * self._rule_width
                self._rule(x - self._rule_width, top - unit / 4, x, bottom + unit / 4)
            if dice.chance(0.03):
                lines.append(Word("", (start, y0, x, y1)))
            elif dice.chance(swallows_rule):
                line.box = line.box[0], y0, x, y1
            return x + unit * dice.uniform(*gaps)
        if dice.chance(0.015):
            return self._dirt(x + unit, baseline, lines)
        return x + unit * dice.uniform(0.8, 1.3)

    def _dirt(self, x: float, baseline: int, lines: list[Word]) -> float:
        dice, unit = self._dice, self._face.height
        width, height = unit * dice.uniform(0.2, 1.5), unit * dice.uniform(0.2, 1)
        specks = [(x + width * dice.random(), baseline - height * dice.random()) for _ in range(dice.between(3, 14))]
        for speck in specks:
            cv2.circle(
                self.coverage,
                (int(speck[0]), int(speck[1])),
                round(unit * dice.uniform(0, 0.06)),
                (dice.between(90, 255),),
                -1,
            )
        lines.append(Word("", (x, baseline - height, x + width, baseline)))
        return x + width + unit

    def _rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        window = self.coverage[max(0, round(y0)) : round(y1), max(0, round(x0)) : round(x1)]
        is_drawn = np.arange(window.shape[1]) // self._rule_dash % 2 == 0
        np.maximum(window, is_drawn * np.uint8(self._rule_ink), out=window)
