"""Gives a table its caption and its notes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import plain, raised
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import CENTRE, LEFT, PAPER, RIGHT, Label, Piece, spread, stack
from tablegraph_data.table import Box, Table

_NUMBERINGS = ("Table {}.", "Table {}:", "TABLE {}", "Table 2.{}", "Exhibit {} –", "Tab. {}")


def captioned(
    area: Area, table: Piece, caption_share: float = 0.8, notes_share: float = 0.3, below_share: float = 0
) -> Piece:
    """`table` as wide as `area`, with a caption and notes by chance. `below_share` of pages put captions under."""
    dice, habits = area.dice, area.house.habits("captions")
    align, is_below = habits.pick((LEFT, CENTRE)), habits.chance(below_share)
    gaps = [round(area.em * habits.pick((0.2, 0.3, 0.5, 0.7, 1, 1.4, 2.2))) for _ in range(2)]
    if table.width > 14 * area.em and habits.chance(0.5):
        inner = area.sized(table.width)
    else:
        inner = area.sized(max(area.width, table.width))
    caption = _caption(inner, habits, align) if dice.chance(caption_share) else None
    notes = _notes(inner) if dice.chance(notes_share) else None
    piece = table.aligned(inner.width, align)
    if caption and not is_below:
        in_frame = inner.width == table.width and _is_framed(table) and habits.chance(0.45)
        piece = _attach(piece, "caption", *caption, gap=0 if in_frame else gaps[0], above=True, in_frame=in_frame)
    if notes:
        piece = _attach(piece, "notes", *notes, gap=min(gaps[1], area.ems(0.2, 1.3)))
    if caption and is_below:
        piece = _attach(piece, "caption", *caption, gap=gaps[0])
    return piece.aligned(area.width, align)


def _is_framed(table: Piece) -> bool:
    return bool(table.image[:, 0].max() < PAPER)


def _attach(
    piece: Piece, part: str, text: str, printed: Piece, gap: int, above: bool = False, in_frame: bool = False
) -> Piece:
    """Add the caption or the notes, as `part` says, to a piece that holds one table."""
    _, top, _, bottom = printed.ink_box()
    printed = Piece(printed.image[top:bottom]).tolerated()  # for its box alone
    if in_frame:
        is_band = _is_framed(printed)
        printed = printed.padded(0, 1 if is_band else 6, 0, 0 if is_band else 6)
        printed.image[0] = printed.image[:, 0] = printed.image[:, -1] = piece.image[0, 0]
    whole = stack((printed, piece) if above else (piece, printed), gap)
    (boxes, finish), (box, _) = whole.labels[::-1] if above else whole.labels
    assert finish is not None
    return Piece(whole.image, [Label(np.concatenate([boxes, box]), partial(_finish, finish, part, plain(text)))])


def _finish(finish: Callable[[list[Box]], Table], part: str, text: str, boxes: list[Box]) -> Table:
    table = finish(boxes[:-1])
    if part == "caption":
        table.caption, table.caption_box = text, boxes[-1]
    else:
        table.notes, table.notes_box = text, boxes[-1]
    return table


def _caption(area: Area, habits: Dice, align: float) -> tuple[str, Piece]:
    dice, number = area.dice, habits.pick(_NUMBERINGS).format(area.dice.between(1, 12))
    face, case = habits.pick(("bold", "bold", "regular", "regular", "italic")), area.house.writer.head_case
    form = habits.pick(area.house.captions)
    if form == "sentence":
        words = area.words(3, dice.pick((7, 12, 20, 45)))
        lines = [(" ".join([number, *words]), area.pen(face, habits.pick((1, 0.9))))]
    elif form == "number above":
        lines = [(number, area.pen(habits.pick(("bold", face)))), (case(" ".join(area.words(3, 16))), area.pen(face))]
    elif form == "heading":
        lines = [(case(area.phrase(1, 5)), area.pen("bold", habits.pick((1, 1.15, 1.4))))]
    else:
        lines = [(case(area.phrase(2, 6)), area.pen(face, habits.pick((1, 1.15, 1.4))))]
        lines += [(case(area.phrase(2, 7)), area.pen(dice.pick((face, "regular")))) for _ in range(dice.between(0, 4))]
    if form != "sentence" and dice.chance(0.25):
        lines.append((f"({area.phrase(2, 5)})", area.pen(dice.pick(("regular", "italic")), 0.9)))
    align = CENTRE if form == "title" and habits.chance(0.5) else align if habits.chance(0.8) else LEFT
    printed = [pen.paragraph(text.split(), area.width, align=align) for text, pen in lines]
    if form in ("heading", "title") and dice.chance(0.2):  # such as the period that the table covers
        for _ in range(dice.between(1, 2)):
            fields = [f"{area.phrase(1, 2)}: {area.house.writer.date(2)}" for _ in range(dice.between(1, 2))]
            lines.append((" ".join(fields), area.pen()))
            printed.append(spread([area.pen().line(field) for field in fields], area.width))
    piece = stack(printed, area.em * habits.pick((0, 0, 0.3, 0.8)))
    if form != "sentence" and habits.chance(0.3 if form == "heading" else 0.1):
        piece = piece.padded(0, 2, 0, 2).filled(habits.pick((50, 110, 200, 225)))
    return " ".join(text for text, _ in lines), piece


def _notes(area: Area) -> tuple[str, Piece]:
    dice = area.dice
    pen = area.pen(dice.pick(("regular", "regular", "italic")), dice.pick((1, 0.9, 0.8)))
    marks = dice.pick(
        (("Note:", "Source:"), ("Source:",), ("*", "**", "†"), ("(1)", "(2)", "(3)", "(4)"), raised("abcd"))
    )
    longest, hanging = dice.pick((6, 12, 35)), dice.pick((0, 0, -area.em))
    texts = [[mark, *area.words(2, longest)] for mark in marks[: dice.between(1, len(marks))]]
    align = RIGHT if len(texts) == 1 and dice.chance(0.08) else LEFT
    printed = stack(
        (pen.paragraph(words, area.width, 1.15, align, indent=hanging) for words in texts), dice.pick((-2, 0, 3))
    )
    return " ".join(word for words in texts for word in words), printed
