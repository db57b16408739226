"""Sets each entry in type: its face, its alignment and its lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.fonts import Face, Family, Stamp, load_face
from tablegraph_data.generator.look import Look
from tablegraph_data.generator.text import BULLETS

_LONG_WORD = re.compile(r"\b([^\W\d]{4,5})([^\W\d]{4,})")
_LETTERS = re.compile(r"[^\W\d_]{3}|[\u0590-\u06ff\u3040-\ud7ff]{2}")
_SCRIPTS = re.compile("[\ue000-\ue1ff]+")  # raised and lowered characters
_LONGEST_TURNED = 48  # characters
_LEAST_TURNED_ROOM = 8  # ems
_SHARE_BEFORE = {"left": 0, "top": 0, "centre": 0.5, "middle": 0.5, "point": 0.5}  # else all spare room is before


class SetLine(NamedTuple):
    stamps: list[Stamp]
    indent: int
    width: int  # with the indent
    top: int
    full: bool  # ended by wrapping
    tab: int  # after its first word


@dataclass(slots=True)
class Block:
    """An entry in type."""

    entry: Entry
    face: Face
    paragraphs: list[list[Stamp]]
    indent: int
    width: int  # unwrapped
    is_head: bool
    turned: bool  # reads from the bottom up
    align: float  # the share of spare room on its left
    valign: float  # and above it
    point: int | None = None  # how far from its left a number's decimal point is
    lines: list[SetLine] = field(default_factory=list)
    height: int = 0


def _widened(stamp: Stamp, pixels: int, face: Face) -> Stamp:
    return stamp._replace(pixels=stamp.pixels + b"\xff" * pixels * face.height, width=stamp.width + pixels)


class Typesetter:
    def __init__(self, draft: Draft, look: Look, family: Family) -> None:
        self.draft, self.look = draft, look
        self.faces = {name: load_face(path, look.size, name == "bold") for name, path in family.items()}
        is_small = look.small_heads and look.size > 12
        self.faces["head"] = (
            load_face(family[look.head_face], look.size, look.head_face == "bold", small=True)
            if is_small
            else self.faces[look.head_face]
        )
        if look.small_body and look.size > 12:
            self.faces |= {
                name: load_face(path, look.size, name == "bold", small=True) for name, path in family.items()
            }
        self.faces["small"] = load_face(family["regular"], look.size, False, small=look.size > 12)
        self.space = round(self.faces["regular"].space * look.word_space)
        self.leading = round(look.leading * look.size)
        self.numeric = self._numeric_columns()
        self.column_aligns = [self._column_align(col) for col in range(draft.cols)]

    def _numeric_columns(self) -> list[bool]:
        votes = [0] * self.draft.cols
        for entry in self.draft.entries:
            if entry.row >= self.draft.header_rows and entry.colspan == 1:
                votes[entry.col] += -2 if len(entry.text) > 28 or _LETTERS.search(entry.text) else 1
        return [col > 0 and vote > 0 for col, vote in enumerate(votes)]

    def _column_align(self, col: int) -> str:
        look = self.look
        if look.size % 4 and any(entry.col == col and len(entry.text) > 50 for entry in self.draft.entries):
            return "left"  # prose is seldom set otherwise
        if col == 0:
            return look.stub_align
        if look.odd_align and col % 3 == look.size % 3:
            return look.odd_align
        return look.number_align if self.numeric[col] else look.text_align

    def block(self, entry: Entry) -> Block:
        draft, look, text = self.draft, self.look, entry.text
        is_head = entry.row < draft.header_rows
        is_leaf = is_head and entry.colspan == 1 and entry.col > 0
        if is_head:
            name = "head"
        elif entry.row in draft.sections or entry.row in draft.panels:
            name = look.section_face
        elif entry.row in draft.totals:
            name = look.total_face
        else:
            name = "regular" if entry.col else look.stub_face
        is_group = not is_head and entry.col == 0 and entry.rowspan > 2
        turned = (look.turned_heads if is_leaf else is_group and look.turned_groups) and 2 < len(text) < _LONGEST_TURNED
        if turned:
            text = text.replace("\n", " ")
        elif is_leaf and look.hyphenated_heads:
            text = _LONG_WORD.sub("\\1-\n\\2", text)
        if look.scripts_apart:
            text = _SCRIPTS.sub(r" \g<0> ", text)
        face = self.faces[name]
        first, *others = text.splitlines() or [""]
        faces = [face] * (1 + len(others))
        if others and name == "regular":
            faces = [self.faces[look.lead_face or name], *[self.faces[look.detail_face or name]] * len(others)]
        paragraphs = [list(map(f.stamp, part.split())) for f, part in zip(faces, [first, *others], strict=True) if part]
        if is_head and look.head_spacing and not look.tight_heads:
            paragraphs = [[_widened(s, round(look.head_spacing * look.size), face) for s in p] for p in paragraphs]
        align = _SHARE_BEFORE.get(self._align(entry, is_head), 1)
        valign = 1 if turned and is_head else _SHARE_BEFORE.get(self._valign(entry, is_head), 1)
        indent = 0 if align or turned else round(entry.indent * look.indent * look.size)
        width = indent + max(map(self._width, paragraphs), default=0)
        block = Block(entry, face, paragraphs, indent, width, is_head, turned, align, valign)
        if turned:  # its lines become its width, so they are settled before the columns are
            self.wrap(block, self.width_within(block, max(look.head_width, _LEAST_TURNED_ROOM) * look.size))
            block.width, block.height = len(block.lines) * face.height, max(line.width for line in block.lines)
        return block

    def _align(self, entry: Entry, is_head: bool) -> str:
        look, column = self.look, self.column_aligns[entry.col]
        if entry.row in self.draft.sections:
            return "centre" if look.section_align == "centre" else "left"
        if entry.colspan > 1:
            if is_head:
                is_unit = self.draft.has_unit_row and entry.row == self.draft.header_rows - 1
                return "centre" if is_unit else look.spanner_align
            if entry.col:
                return "centre" if self.numeric[entry.col] or entry.row in self.draft.panels else column
            return "right" if entry.row in self.draft.totals else "left"
        if entry.row in self.draft.totals and look.total_align and not entry.col:
            return look.total_align
        if not is_head or look.head_align == "column":
            return column
        if look.free_heads or look.ruling.columns == "all":
            return look.head_align
        if look.head_align == "centre" and (entry.col or look.size % 3 == 0):
            return look.head_align
        return column

    def _valign(self, entry: Entry, is_head: bool) -> str:
        look = self.look
        if is_head:
            return look.head_valign
        if entry.rowspan > 1:
            return look.group_valign
        if look.body_valign == "bottom" and look.ruling.rows != "all" and not self.numeric[entry.col]:
            return "top"  # only figures drop to a wrapped neighbour's last line
        return look.body_valign

    def _width(self, stamps: list[Stamp]) -> int:
        return sum([stamp.width for stamp in stamps]) + self.space * (len(stamps) - 1) + self.tab(stamps)

    def tab(self, stamps: list[Stamp]) -> int:
        """The extra space after a paragraph's first word, if that is a bullet."""
        is_item = len(stamps) > 1 and stamps[0].text in BULLETS and not stamps[1].text[0].isdigit()
        return round(self.look.bullet_tab * self.look.size) if is_item else 0

    def _hanging(self, block: Block, stamps: list[Stamp]) -> int:
        """The indent of a paragraph's later lines."""
        if block.is_head or block.align:
            return 0
        if len(stamps) > 1 and stamps[0].text in BULLETS:
            return stamps[0].width + self.space + self.tab(stamps)
        return round(self.look.hanging * self.look.size)

    def width_within(self, block: Block, limit: float) -> int:
        """The width that `block` needs where text wraps at `limit`; a word is never cut."""
        if block.width <= limit:
            return block.width
        longest = max(self._hanging(block, stamps) + max(s.width for s in stamps) for stamps in block.paragraphs)
        return min(block.width, max(int(limit), block.indent + longest))

    def wrap(self, block: Block, room: int) -> None:
        if block.width <= room and len(block.paragraphs) == 1:
            block.lines = [
                SetLine(block.paragraphs[0], block.indent, block.width, 0, False, self.tab(block.paragraphs[0]))
            ]
            block.height = self.leading
            return
        spaced = not (block.is_head or self.numeric[block.entry.col])
        top, paragraph_gap = 0, round(self.look.paragraph_gap * self.look.size) * spaced
        is_boxed = block.is_head and self.look.ruling.levels == "full" and self.look.ruling.columns == "all"
        leading = self.leading + round(self.look.head_leading * self.look.size) * is_boxed
        for stamps in block.paragraphs:
            indent, start, tab = block.indent, 0, self.tab(stamps)
            width = indent - self.space + tab
            for index, stamp in enumerate(stamps):
                if index > start and width + self.space + stamp.width > room:
                    block.lines.append(SetLine(stamps[start:index], indent, width, top, True, tab))
                    indent, start, top = block.indent + self._hanging(block, stamps), index, top + leading
                    width, tab = indent - self.space, 0
                width += self.space + stamp.width
            block.lines.append(SetLine(stamps[start:], indent, width, top, False, tab))
            block.height = top + self.leading
            top += leading + paragraph_gap
