"""Fills a column with blocks, and sets a page's body between its margins."""

from __future__ import annotations

from collections.abc import Sequence

import cv2

from tablegraph_data.generator.pages import prose
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.pieces import Piece, blank, stack

Mix = dict[Block, float]  # blocks and their weights

_LEAST_ROOM = 9  # ems, for anything but a paragraph
_MOST_OVERRUN = 25  # ems by which a block that was asked for may lengthen the page


def flow(area: Area, mix: Mix, first: Sequence[Block] = (), gaps: tuple[float, float] = (0.6, 1.8)) -> Piece:
    """The blocks of `first`, then blocks from `mix` until the area is full. `gaps` bounds the space between, in ems."""
    pieces: list[Piece] = []
    waiting, room, previous = list(first), area.height, None
    while room > 2 * area.em and (waiting or mix):
        overrun = (_MOST_OVERRUN if waiting else 2) * area.em
        block = waiting.pop(0) if waiting else area.dice.weighted(mix)
        runs_on = block is previous is prose.paragraph and area.house.indent
        gap = 0 if not pieces else area.line_gap if runs_on else area.ems(*gaps)
        rest = area.sized(height=room - gap)
        piece = block(rest).within(area.width) if rest.height > _LEAST_ROOM * area.em or not pieces else None
        if piece is None or (pieces and piece.height > rest.height + overrun):
            if prose.paragraph not in mix:
                break
            block, piece = prose.paragraph, prose.paragraph(rest)
        if gap > 0:
            pieces.append(blank(1, gap))
        pieces.append(piece)
        room, previous = room - max(0, gap) - piece.height, block
    return stack(pieces).aligned(area.width)


def sheet(area: Area, body: Block, foot: Block | None = None, head_share: float = 0.6) -> Piece:
    """A page the size of `area`, or longer where `body` overruns, with margins and maybe a running head and foot."""
    dice = area.dice
    side = round(area.width * dice.pick((0.03, 0.05, 0.07, 0.08, 0.1, 0.12)))
    top, bottom = (round(area.height * dice.uniform(0.02, 0.07)) for _ in range(2))
    inner = area.sized(area.width - 2 * side)
    above = (
        [prose.running_line(inner, is_head=True).padded(0, 0, 0, area.ems(0.5, 3))] if dice.chance(head_share) else []
    )
    below = foot(inner) if foot else prose.running_line(inner, is_head=False) if dice.chance(0.65) else blank(1, 1)
    room = area.height - top - bottom - below.height - sum(piece.height for piece in above)
    middle = body(inner.sized(height=room - area.em)).within(inner.width)
    content = stack((*above, middle, blank(1, max(area.em, room - middle.height)), below.within(inner.width)))
    page = content.padded(side, top, area.width - side - content.width, bottom)
    if dice.chance(0.04):  # a border round the page
        cv2.rectangle(page.image, (side // 2, top // 2), (page.width - side // 2, page.height - bottom // 2), (0,))
    return page
