"""Sizes a table's rows and columns, and places each word."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tablegraph_data.generator.blocks import Block, Typesetter
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.fonts import Face, Family, Stamp
from tablegraph_data.generator.look import Look

_WHOLE_PART = re.compile(r"\D{0,4}\d+(?:[, .]\d{3}(?=[, .]\d)|[, ]\d{3}(?!\d))*")  # what stands left of the point
_CURRENCIES = ("$", "€", "£")
_MOST_LINES = 6  # a longer paragraph widens its column


class Placed(NamedTuple):
    stamp: Stamp
    x: int
    y: int  # of the stamp's top
    entry: int
    turned: bool = False


@dataclass
class Layout:
    xs: list[int]  # column boundaries
    ys: list[int]
    lefts: list[int]  # where each column's text may start
    rights: list[int]
    words: list[Placed]
    face: Face  # of the body
    numeric: list[bool]  # by column


def lay_out(dice: Dice, draft: Draft, look: Look, family: Family) -> Layout:
    return _Arranger(dice, draft, look, Typesetter(draft, look, family)).layout()


def _joined(stamps: list[Stamp], space: int, face: Face) -> Stamp:
    """One stamp of a line of words."""
    texts, pixels, widths, lefts, tops, rights, bottoms = zip(*stamps, strict=True)
    width = sum(widths) + space * (len(stamps) - 1)
    ink = lefts[0], min(tops), width - widths[-1] + rights[-1], max(bottoms)
    return Stamp(" ".join(texts), (b"\xff" * space * face.height).join(pixels), width, *ink)


class _Arranger:
    def __init__(self, dice: Dice, draft: Draft, look: Look, setter: Typesetter) -> None:
        self.dice, self.draft, self.look, self.setter, self.em = dice, draft, look, setter, look.size
        self.numeric = setter.numeric
        self.blocks = [setter.block(entry) for entry in draft.entries]
        self.before_point, self.after_point = [0] * draft.cols, [0] * draft.cols

    def layout(self) -> Layout:
        gaps = self._column_gaps()
        widths = self._column_widths(gaps)
        rights = list(accumulate(gap + width for gap, width in zip(gaps, widths, strict=False)))
        lefts = [right - width for right, width in zip(rights, widths, strict=True)]
        xs = [0, *(left - gap // 2 for left, gap in zip(lefts[1:], gaps[1:], strict=False)), rights[-1] + gaps[-1]]
        for block in (block for block in self.blocks if not block.turned):
            room = rights[block.entry.col + block.entry.colspan - 1] - lefts[block.entry.col]
            if self.look.heads_wrap_early if block.is_head else self.look.text_wraps_early:
                room = min(room, self.setter.width_within(block, max(4 * self.em, self._limit(block))))
            self.setter.wrap(block, room)
        heights = self._row_heights()
        above, below = self._row_gaps()
        ys = [0, *accumulate(map(sum, zip(above, heights, below, strict=True)))]
        words: list[Placed] = []
        for index, block in enumerate(self.blocks):
            entry = block.entry
            last = entry.row + entry.rowspan - entry.spare_rows - 1
            top, bottom = ys[entry.row] + above[entry.row], ys[last + 1] - below[last]
            top += round((bottom - top - block.height) * block.valign)
            self._place(words, index, lefts[entry.col], rights[entry.col + entry.colspan - 1], top)
        return Layout(xs, ys, lefts, rights, words, self.setter.faces["regular"], self.numeric)

    def _column_gaps(self) -> list[int]:
        """Before each column, and after the last."""
        draft, look = self.draft, self.look
        gap = max(4, round(look.column_gap * self.em))
        if look.ruling.columns == "all":
            return [gap // 2, *[gap] * (draft.cols - 1), gap // 2]
        gap = max(gap, round(1.7 * self.setter.space))  # only a gap wider than a space parts unruled columns
        if look.tight_heads:
            gap = round(self.dice.uniform(1, 1.5) * self.setter.space)
        edge = gap // 2 if "l" in look.ruling.frame or look.size % 2 else 2
        gaps = [edge, *(gap + round(self.dice.random() * look.uneven * self.em) for _ in range(1, draft.cols)), edge]
        for col in {entry.col for entry in draft.entries if entry.colspan > 1 and entry.row < draft.header_rows} - {0}:
            gaps[col] += round(look.spanner_gap * self.em)
        if not look.stretches_cells:
            gaps[1:-1] = [gap + self._stretch() for gap in gaps[1:-1]]
        return gaps

    def _stretch(self) -> int:
        return round(self.look.stretch * self.em * min(1, 4 / self.draft.cols))

    def _limit(self, block: Block) -> float:
        """The width at which `block` would rather wrap than widen its columns."""
        look, entry = self.look, block.entry
        if entry.colspan > 1:
            return (7 + look.head_width) * self.em if block.is_head else 2 * look.text_width * self.em
        if block.is_head:
            return (look.head_width if entry.col else max(6, look.head_width)) * self.em
        return max((14 if self.numeric[entry.col] else look.text_width) * self.em, block.width / _MOST_LINES)

    def _column_widths(self, gaps: list[int]) -> list[int]:
        look, setter, widths = self.look, self.setter, [self.em] * self.draft.cols
        for block in self.blocks:
            col = block.entry.col
            if block.entry.colspan == 1:
                width = block.width if block.turned else setter.width_within(block, self._limit(block))
                if setter.column_aligns[col].startswith("point") and width == block.width and not block.is_head:
                    width = max(width, self._find_point(block))
                if look.tight_heads and not block.is_head:
                    width += self.em  # so that the body shows where the columns part
                widths[col] = max(widths[col], width)
        if look.equal_columns:
            widest = max((width for width, numeric in zip(widths, self.numeric, strict=True) if numeric), default=0)
            widths = [min(widest, 2 * width) if self.numeric[col] else width for col, width in enumerate(widths)]
        if look.stretches_cells or look.ruling.columns == "all":
            widths = [width + self._stretch() for width in widths]
        if len(widths) < 9:
            texts = [0 if numeric else width for width, numeric in zip(widths, self.numeric, strict=True)]
            widths = [width + round(self.dice.random() * look.cell_slack * self.em) for width in widths]
            widths[texts.index(max(texts))] += round(look.text_stretch * self.em)
        if len(widths) < 9 and self.numeric[1:2] == [True] and look.stub_align == "left":
            widths[0] += round(look.stub_stretch * self.em)
        for block in self.blocks:
            col, span = block.entry.col, block.entry.colspan
            if span > 1:
                room = sum(widths[col : col + span]) + sum(gaps[col + 1 : col + span])
                limit = block.width if block.turned else max(room, self._limit(block) / 2)
                lack = setter.width_within(block, limit) - room
                if lack > 0:
                    widths[col : col + span] = [width - (-lack // span) for width in widths[col : col + span]]
        return widths

    def _find_point(self, block: Block) -> int:
        """Note where a number's point is, and give the width that its column needs to line the points up."""
        text, col = block.entry.text, block.entry.col
        whole = _WHOLE_PART.match(text)
        if whole is None or len(block.paragraphs) != 1:
            return 0
        after = sum([self.setter.space if glyph == " " else block.face[glyph].width for glyph in text[whole.end() :]])
        block.point = block.width - after
        self.before_point[col] = max(self.before_point[col], block.point)
        self.after_point[col] = max(self.after_point[col], after)
        return self.before_point[col] + self.after_point[col]

    def _row_heights(self) -> list[int]:
        heights = [self.setter.leading] * self.draft.rows
        tall = [block for block in self.blocks if block.height > self.setter.leading]
        for block in sorted(tall, key=lambda block: block.entry.rowspan):
            first, count = block.entry.row, block.entry.rowspan - block.entry.spare_rows
            lack = block.height - sum(heights[first : first + count])
            if lack > 0:
                heights[first + count - 1] += lack
        return heights

    def _row_gaps(self) -> tuple[list[int], list[int]]:
        """The space above and below each row's text."""
        draft, look, em = self.draft, self.look, self.em
        gap = round(look.row_gap * em)
        ruled_gap = max(gap, round(1.3 * em) + 1 - self.setter.leading)
        if look.ruling.rows == "all":
            gap = ruled_gap
        elif any(len(block.lines) > 1 for block in self.blocks if block.entry.col and not block.is_head):
            # At an even pitch, stacked labels or figures are rows of their own.
            stacked = {block.entry.col for block in self.blocks if len(block.paragraphs) > 1 and not block.is_head}
            is_stacked = any(col == 0 or self.numeric[col] for col in stacked)
            unclear = look.body_valign == "middle" or look.paragraph_gap or is_stacked
            gap = max(gap, round((0.3 + look.paragraph_gap) * em) if unclear else 0)
        above, below = [gap // 2] * draft.rows, [gap - gap // 2] * draft.rows
        head_gap = max(min(gap, em), ruled_gap, round(0.3 * em))
        for row in range(draft.rows):
            is_total = row in draft.totals and look.total_rules
            starts_group = row in draft.group_starts and row > draft.header_rows
            if row <= draft.header_rows or is_total or (starts_group and look.ruling.rows):
                above[row] = max(above[row], head_gap // 2)
                below[row - 1] = max(below[row - 1], head_gap - head_gap // 2)
            if is_total:
                below[row] = max(below[row], head_gap)
            if starts_group and look.ruling.rows != "all":
                above[row] += round(look.group_gap * em)
            if look.uneven and self.dice.chance(0.2):
                below[row] += round(self.dice.random() * min(1, look.uneven) * em)
        if 0 < draft.header_rows < draft.rows and look.ruling.rows != "all":
            above[draft.header_rows] += round(look.head_gap * em)
            below[draft.header_rows - 1] += round(look.head_gap * em / 2)
        return above, below

    def _place(self, words: list[Placed], index: int, left: int, right: int, top: int) -> None:
        block, look = self.blocks[index], self.look
        col, face = block.entry.col, block.face
        if block.turned:
            for number, line in enumerate(block.lines):
                across = (left + right - block.width) // 2 + number * face.height
                y = top + block.height - (block.height - line.width) // 2 * (look.head_align == "centre")
                for stamp in [_joined(line.stamps, self.setter.space, face)] if look.turned_whole else line.stamps:
                    words.append(Placed(stamp, across, y - stamp.width, index, True))
                    y -= stamp.width + self.setter.space
            return
        top += round(self.setter.leading / 2 + 0.3 * self.em) - face.baseline
        for stamps, indent, width, line_top, full, tab in block.lines:
            x = left + indent + (right - left - width) * block.align
            space: float = self.setter.space
            if block.point is not None:
                spare = right - left - self.before_point[col] - self.after_point[col]
                x = left + spare * block.align + self.before_point[col] - block.point
            elif full and look.justified and not block.align and len(stamps) > 1:
                space += min(3 * self.em, (right - left - width) / (len(stamps) - 1))
            if look.wobble:  # a typist's columns are not quite straight
                x += self.dice.uniform(-look.wobble, look.wobble) * self.setter.space
            if look.detached_signs and block.align == 1 and len(stamps) > 1 and stamps[0].text in _CURRENCIES:
                words.append(Placed(stamps[0], left, top + line_top, index))
                x, stamps = x + stamps[0].width + space, stamps[1:]
            for stamp in stamps:
                words.append(Placed(stamp, int(x), top + line_top, index))
                x, tab = x + stamp.width + space + tab, 0
