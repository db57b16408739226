"""Sets a draft in type: wraps its text, sizes its rows and columns, and places each word."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.fonts import Face, Family, Stamp, load_face
from tablegraph_data.generator.look import Look
from tablegraph_data.generator.text import BULLETS

_WHOLE_PART = re.compile(r"\D{0,4}\d+(?:[, .]\d{3}(?=[, .]\d)|[, ]\d{3}(?!\d))*")  # what stands left of the point
_LONG_WORD = re.compile(r"\b([^\W\d]{4,5})([^\W\d]{4,})")
_LETTERS = re.compile(r"[^\W\d_]{3}|[\u0590-\ud7ff]{2}")
_CURRENCIES = ("$", "€", "£")
_SHARE_BEFORE = {"left": 0.0, "top": 0.0, "centre": 0.5, "middle": 0.5, "right": 1.0, "bottom": 1.0}


class Line(NamedTuple):
    stamps: list[Stamp]
    indent: int
    width: int  # with the indent
    top: int
    full: bool  # ended by wrapping


class Placed(NamedTuple):
    stamp: Stamp
    x: int
    y: int  # of the stamp's top
    entry: int
    turned: bool = False  # reads from the bottom up


@dataclass(slots=True)
class Block:
    """An entry in type."""

    entry: Entry
    face: Face
    paragraphs: list[list[Stamp]]
    indent: int
    width: int  # unwrapped
    is_head: bool
    turned: bool = False
    point: int | None = None  # how far from its left a number's decimal point is
    lines: list[Line] = field(default_factory=list)
    height: int = 0


@dataclass
class Layout:
    xs: list[int]  # column boundaries
    ys: list[int]
    words: list[Placed]
    face: Face  # of the body
    padding: int  # between a column's boundary and its text
    numeric: list[bool]  # by column


def lay_out(draft: Draft, look: Look, family: Family) -> Layout:
    return _Setter(draft, look, family).layout()


class _Setter:
    def __init__(self, draft: Draft, look: Look, family: Family) -> None:
        self.draft, self.look, self.em = draft, look, look.size
        self.faces = {name: load_face(path, look.size, name == "bold") for name, path in family.items()}
        self.face = self.faces["regular"]
        self.space = round(self.face.space * look.word_space)
        self.leading = round(look.leading * self.em)
        gap = look.column_gap * self.em
        if look.ruling.columns != "all":  # only a gap wider than a space parts unruled columns
            gap = max(gap, 1.7 * self.space)
        self.padding = max(2, round(gap / 2))
        self.numeric = self._numeric_columns()
        self.blocks = [self._block(entry) for entry in draft.entries]
        self.before_point, self.after_point = [0] * draft.cols, [0] * draft.cols

    def layout(self) -> Layout:
        widths = self._column_widths()
        xs = [0, *accumulate(width + 2 * self.padding for width in widths)]
        for block in self.blocks:
            entry = block.entry
            self._wrap(block, xs[entry.col + entry.colspan] - xs[entry.col] - 2 * self.padding)
        above, heights, below = self._row_heights()
        ys = [0, *accumulate(map(sum, zip(above, heights, below, strict=True)))]
        words: list[Placed] = []
        for index, block in enumerate(self.blocks):
            entry = block.entry
            last = entry.row + entry.rowspan - entry.spare_rows - 1
            top, bottom = ys[entry.row] + above[entry.row], ys[last + 1] - below[last]
            top += round((bottom - top - block.height) * _SHARE_BEFORE[self._valign(block)])
            left, right = xs[entry.col] + self.padding, xs[entry.col + entry.colspan] - self.padding
            self._place(words, index, left, right, top)
        return Layout(xs, ys, words, self.face, self.padding, self.numeric)

    def _numeric_columns(self) -> list[bool]:
        votes = [0] * self.draft.cols
        for entry in self.draft.entries:
            if entry.row >= self.draft.header_rows and entry.colspan == 1:
                votes[entry.col] += -2 if len(entry.text) > 28 or _LETTERS.search(entry.text) else 1
        return [col > 0 and vote > 0 for col, vote in enumerate(votes)]

    def _block(self, entry: Entry) -> Block:
        draft, look, text = self.draft, self.look, entry.text
        is_head = entry.row < draft.header_rows
        is_leaf = is_head and entry.colspan == 1
        if is_head:
            name = look.head_face
        elif entry.row in draft.sections:
            name = look.section_face
        elif entry.row in draft.totals:
            name = look.total_face
        else:
            name = "regular" if entry.col else look.stub_face
        turned = is_leaf and look.turned_heads and entry.col > 0 and 2 < len(text) < 26
        if turned:
            text = text.replace("\n", " ")
        elif is_leaf and look.hyphenated_heads and entry.col:
            text = _LONG_WORD.sub("\\1-\n\\2", text)
        face = self.faces[name]
        paragraphs = [[face.stamp(word) for word in paragraph.split()] for paragraph in text.splitlines()]
        indent = round(entry.indent * look.indent * self.em)
        width = indent + max(map(self._width, paragraphs), default=0)
        return Block(entry, face, paragraphs, indent, width, is_head, turned)

    def _width(self, stamps: list[Stamp]) -> int:
        return sum([stamp.width for stamp in stamps]) + self.space * (len(stamps) - 1)

    def _hanging(self, block: Block, stamps: list[Stamp]) -> int:
        """The indent of a paragraph's later lines."""
        if block.is_head or self._align(block) != "left":
            return 0
        if len(stamps) > 1 and stamps[0].text in BULLETS:
            return stamps[0].width + self.space
        return round(self.look.hanging * self.em)

    def _width_within(self, block: Block, limit: float) -> int:
        """The width that `block` asks for where text wraps at `limit`; a word is never cut."""
        if block.width <= limit:
            return block.width
        longest = max(stamp.width + self._hanging(block, stamps) for stamps in block.paragraphs for stamp in stamps)
        return min(block.width, max(int(limit), block.indent + longest))

    def _column_widths(self) -> list[int]:
        look, em, widths = self.look, self.em, [self.em] * self.draft.cols
        for block in self.blocks:
            col = block.entry.col
            if block.entry.colspan > 1:
                continue
            if block.turned:
                width = block.face.height
            elif block.is_head:
                width = self._width_within(block, (look.head_width if col else max(5, look.head_width)) * em)
            elif self.numeric[col] and block.width < 14 * em:
                width = max(block.width, self._find_point(block))
            else:
                width = self._width_within(block, look.text_width * em)
            if width > widths[col]:
                widths[col] = width
        if look.equal_columns:
            widest = max((width for width, numeric in zip(widths, self.numeric, strict=True) if numeric), default=0)
            widths = [min(widest, 2 * width) if self.numeric[col] else width for col, width in enumerate(widths)]
        stretch = round(look.stretch * em * min(1, 4 / len(widths)))
        widths = [width + stretch for width in widths]
        if len(widths) < 9 and self.numeric[1:2] == [True]:
            widths[0] += round(look.stub_stretch * em)
        for block in self.blocks:
            col, span = block.entry.col, block.entry.colspan
            if span > 1:
                room = sum(widths[col : col + span]) + 2 * self.padding * (span - 1)
                lack = self._width_within(block, max(room, (3 + look.head_width) * em)) - room
                if lack > 0:
                    widths[col : col + span] = [width - (-lack // span) for width in widths[col : col + span]]
        return widths

    def _find_point(self, block: Block) -> int:
        """Note where a number's point is, and give the width that its column needs to line the points up."""
        if not self.look.number_align.startswith("point") or len(block.paragraphs) != 1:
            return 0
        text, col = block.entry.text, block.entry.col
        whole = _WHOLE_PART.match(text)
        if whole is None:
            return 0
        rest = text[whole.end() :]
        after = block.face.width(rest) + rest.count(" ") * (self.space - block.face.space)
        block.point = block.width - after
        self.before_point[col] = max(self.before_point[col], block.point)
        self.after_point[col] = max(self.after_point[col], after)
        return self.before_point[col] + self.after_point[col]

    def _wrap(self, block: Block, room: int) -> None:
        if block.turned or (block.width <= room and len(block.paragraphs) == 1):
            block.lines = [Line(block.paragraphs[0], block.indent, block.width, 0, False)]
            block.height = block.width if block.turned else self.leading
            return
        spaced = not (block.is_head or self.numeric[block.entry.col])
        top, paragraph_gap = 0, round(self.look.paragraph_gap * self.em) * spaced
        for stamps in block.paragraphs:
            indent, start = block.indent, 0
            width = indent - self.space
            for index, stamp in enumerate(stamps):
                if index > start and width + self.space + stamp.width > room:
                    block.lines.append(Line(stamps[start:index], indent, width, top, True))
                    indent, start, top = block.indent + self._hanging(block, stamps), index, top + self.leading
                    width = indent - self.space
                width += self.space + stamp.width
            block.lines.append(Line(stamps[start:], indent, width, top, False))
            block.height = top + self.leading
            top = block.height + paragraph_gap

    def _row_heights(self) -> tuple[list[int], list[int], list[int]]:
        """For each row, the space above its text, the text's height and the space below."""
        draft, look, em = self.draft, self.look, self.em
        heights = [self.leading] * draft.rows
        for block in sorted(self.blocks, key=lambda block: block.entry.rowspan):
            if block.height > self.leading:
                first, count = block.entry.row, block.entry.rowspan - block.entry.spare_rows
                lack = block.height - sum(heights[first : first + count])
                if lack > 0:
                    heights[first + count - 1] += lack
        gap = round(look.row_gap * em)
        ruled_gap = max(gap, round(1.3 * em) + 1 - self.leading)
        if look.ruling.rows == "all":
            gap = ruled_gap
        elif any(len(block.lines) > 1 for block in self.blocks if block.entry.col and not block.is_head):
            unclear = look.body_valign != "top" or look.paragraph_gap
            gap = max(gap, round((0.3 + look.paragraph_gap) * em) if unclear else 0)
        above, below = [gap // 2] * draft.rows, [gap - gap // 2] * draft.rows
        head_gap = max(min(gap, em), ruled_gap, round(0.3 * em))
        for row in {*range(draft.header_rows + 1), *draft.totals, *draft.group_starts} & set(range(draft.rows)):
            if row <= draft.header_rows or (look.total_rules if row in draft.totals else look.ruling.rows):
                above[row] = max(above[row], head_gap // 2)
                below[row - 1] = max(below[row - 1], head_gap - head_gap // 2)
            if row in draft.totals and look.total_rules:
                below[row] = max(below[row], head_gap)
            if row in draft.group_starts and row > draft.header_rows and look.ruling.rows != "all":
                above[row] += round(look.group_gap * em)
        return above, heights, below

    def _valign(self, block: Block) -> str:
        entry, look = block.entry, self.look
        if block.is_head:
            return "bottom" if block.turned else look.head_valign
        if entry.rowspan > 1:
            return look.group_valign
        is_numbering = entry.col == 0 and look.body_valign == "bottom" and self.numeric[1:2] == [False]
        return "top" if is_numbering and not look.ruling.rows else look.body_valign

    def _align(self, block: Block) -> str:
        entry, look = block.entry, self.look
        if entry.row in self.draft.sections:
            return "centre" if look.section_align == "centre" else "left"
        if entry.colspan > 1:
            if block.is_head:
                return look.spanner_align
            return "centre" if self.numeric[entry.col] else "right" if self.draft.totals and not entry.col else "left"
        if block.is_head and look.head_align != "column" and (entry.col or look.ruling.columns):
            return look.head_align
        if self.numeric[entry.col]:
            return {"point": "centre", "point_right": "right"}.get(look.number_align, look.number_align)
        return look.text_align if entry.col else look.stub_align

    def _place(self, words: list[Placed], index: int, left: int, right: int, top: int) -> None:
        block, look = self.blocks[index], self.look
        col, face = block.entry.col, block.face
        if block.turned:
            y = top + block.height
            for stamp in block.lines[0].stamps:
                words.append(Placed(stamp, (left + right - face.height) // 2, y - stamp.width, index, True))
                y -= stamp.width + self.space
            return
        align = self._align(block)
        share = _SHARE_BEFORE[align]
        top += round(self.leading / 2 + 0.3 * self.em) - face.baseline
        for stamps, indent, width, line_top, full in block.lines:
            x: float = left + indent + (right - left - width) * share
            space: float = self.space
            if block.point is not None:
                spare = right - left - self.before_point[col] - self.after_point[col]
                x = left + spare * share + self.before_point[col] - block.point
            elif full and look.justified and align == "left" and len(stamps) > 1:
                space += min(3 * self.em, (right - left - width) / (len(stamps) - 1))
            if len(stamps) > 1 and stamps[0].text in _CURRENCIES and look.detached_currency and align == "right":
                words.append(Placed(stamps[0], left, top + line_top, index))
                x, stamps = x + stamps[0].width + space, stamps[1:]
            for stamp in stamps:
                words.append(Placed(stamp, int(x), top + line_top, index))
                x += stamp.width + space
