"""Paints a laid-out table on a page, with its leaders, margins and neighbours."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.degradation import wear
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.fonts import Stamp
from tablegraph_data.generator.layout import Layout, Placed
from tablegraph_data.generator.look import Look
from tablegraph_data.generator.rules import DARK, Backdrop
from tablegraph_data.generator.text import Writer
from tablegraph_data.table import Image

_MOST_SINGLE_DOTS = 90


@dataclass
class Painting:
    image: Image
    words: list[Placed]  # in reading order
    ink_boxes: NDArray[np.float32]  # [word, 4]
    line_boxes: NDArray[np.float32]  # as a PDF gives them: the word's advance by the font's height
    entry_boxes: NDArray[np.float32]  # [entry, 4]
    spans: list[tuple[range, range]]  # each entry's rows and columns, as they are to be labelled
    table_box: tuple[int, int, int, int]  # with its frame and any blank rows


def paint(dice: Dice, draft: Draft, look: Look, layout: Layout, clean: bool, worn: bool) -> Painting:
    """`clean` keeps plain margins; `worn` breaks the rules up, as a poor scan does."""
    em, width, height = look.size, layout.xs[-1], layout.ys[-1]
    margins = _margins(dice, em, clean)
    border = max(margins) + 3 * em
    page = np.full((height + 2 * border, width + 2 * border), 255, np.uint8)
    backdrop = Backdrop(page, border, border, draft, look, layout)
    backdrop.paint()
    if worn and min(backdrop.fills) == 255:
        wear(dice, page)
    words, unlabelled = _with_leaders(dice, draft, look, layout)
    if not clean and dice.chance(0.15):
        unlabelled += _neighbours(dice, layout, em, margins)
    light = [backdrop.fills[entry.row] < DARK for entry in draft.entries] + [False]
    for word in words + unlabelled:
        _paste(page, word, border, layout.face.height, light[word.entry], look.right_to_left)

    ink, lines = _word_boxes(dice, words, layout, look)
    xs, ys, spans = layout.xs, layout.ys, backdrop.spans
    entries = np.array([(xs[cols.start], ys[rows.start], xs[cols.stop], ys[rows.stop]) for rows, cols in spans], "f4")
    owners = [word.entry for word in words]  # a title may run on past its one labelled column
    np.minimum.at(entries[:, :2], owners, ink[:, :2])
    np.maximum.at(entries[:, 2:], owners, ink[:, 2:])
    low, high = ink[:, :2].min(axis=0), ink[:, 2:].max(axis=0)
    if clean or dice.chance(0.7):  # or else the crop hugs the words and may cut the outer rules
        low, high = np.minimum(low, 0), np.maximum(high, (width + 1, height + 1))
    left, top = int(low[0]) - margins[0], int(low[1]) - margins[1]
    right, bottom = int(high[0]) + margins[2], int(high[1]) + margins[3]
    image = page[top + border : bottom + border, left + border : right + border]
    for boxes in (ink, lines, entries):
        boxes -= (left, top, left, top)
        if look.right_to_left:
            boxes[:, [0, 2]] = image.shape[1] - boxes[:, [2, 0]]
    image = np.ascontiguousarray(image[:, ::-1] if look.right_to_left else image)
    start = right - width if look.right_to_left else -left
    return Painting(image, words, ink, lines, entries, spans, (start, -top, start + width, height - top))


def _margins(dice: Dice, em: int, clean: bool) -> list[int]:
    """Left, top, right and bottom."""
    low, high = (0.5, 2) if clean else dice.pick(((0, 0.2), (0.1, 0.5), (0.1, 0.5), (0.3, 1.2), (0.3, 1.2), (1, 4)))
    return [round(dice.uniform(low, high) * em) for _ in range(4)]


def _paste(page: Image, word: Placed, border: int, height: int, light: bool, mirrored: bool) -> None:
    pixels = np.ndarray((word.stamp.width, height), np.uint8, word.stamp.pixels)
    if mirrored:  # the whole page is flipped afterwards
        pixels = pixels[::-1]
    pixels = pixels[::-1] if word.turned else pixels.T
    x, y = word.x + border, word.y + border
    region = page[y : y + pixels.shape[0], x : x + pixels.shape[1]]
    if light:
        np.maximum(region, ~pixels, out=region)
    else:
        np.minimum(region, pixels, out=region)


def _word_boxes(
    dice: Dice, words: list[Placed], layout: Layout, look: Look
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    table = np.array([(word.x, word.y, word.turned, *word.stamp[2:]) for word in words], np.float32)
    corners, turned, widths, ink = table[:, [0, 1, 0, 1]], table[:, 2] > 0, table[:, 3:4], table[:, 4:]
    ascent, descent = dice.uniform(0.75, 1.05) * look.size, dice.uniform(0.2, 0.35) * look.size
    if dice.chance(0.08):  # some PDF fonts state metrics far beyond their ink, so that lines overlap
        ascent, descent = dice.uniform(0.75, 1.35) * look.size, dice.uniform(0.2, 0.9) * look.size
    lines = np.zeros_like(ink)
    lines[:, 1] = np.minimum(ink[:, 1], layout.face.baseline - ascent)
    lines[:, 2:3] = widths
    lines[:, 3] = np.maximum(ink[:, 3], layout.face.baseline + descent)
    for boxes in (ink, lines):
        if look.right_to_left:
            boxes[:, [0, 2]] = widths - boxes[:, [2, 0]]
        if turned.any():
            upright = boxes[turned][:, [1, 2, 3, 0]]
            upright[:, 1::2] = widths[turned] - upright[:, 1::2]
            boxes[turned] = upright
    return ink + corners, lines + corners


def _with_leaders(dice: Dice, draft: Draft, look: Look, layout: Layout) -> tuple[list[Placed], list[Placed]]:
    """The table's words, and the leaders that are only ink."""
    col = layout.numeric.index(True) - 1 if True in layout.numeric else None
    if not look.leader or col is None:
        return layout.words, []
    face = layout.face
    dot = face[look.leader[0]]
    step = dot.width + face.space * (len(look.leader) - 1)
    spaced = dot.pixels + b"\xff" * ((step - dot.width) * face.height)
    stop, leaders = layout.rights[col], []
    for word in {word.entry: word for word in layout.words}.values():  # each entry's last
        entry = draft.entries[word.entry]
        count = (stop - word.x - word.stamp.width - 2) // step
        is_item = entry.row >= draft.header_rows and entry.row not in draft.sections
        if is_item and entry.col == col and entry.colspan == 1 and count > 1:
            right = (count - 1) * step + dot.right
            run = Stamp(dot.text * count, spaced * count, count * step, dot.left, dot.top, right, dot.bottom)
            leaders.append(Placed(run, stop - run.width, word.y, word.entry))
    kind = dice.pick(("ink", "ink", "runs", "dots"))
    if kind == "ink":
        return layout.words, leaders
    unread: list[Placed] = []
    if kind == "dots" and step > dot.width and sum(len(run.stamp.text) for run in leaders) <= _MOST_SINGLE_DOTS:
        leaders = [Placed(dot, x, run.y, run.entry) for run in leaders for x in range(run.x, stop, step)]
        share = dice.pick((1, 1, 0.3))  # OCR often reads only some of the dots
        read = [dice.chance(share) for _ in leaders]
        leaders, unread = ([dot for dot, got in zip(leaders, read, strict=True) if got == wanted] for wanted in (1, 0))
    return sorted(layout.words + leaders, key=lambda word: word.entry), unread


def _neighbours(dice: Dice, layout: Layout, em: int, margins: list[int]) -> list[Placed]:
    """A caption above or a note below, mostly cut by the crop; widens `margins` to show some of it."""
    writer, face, words = Writer(dice, vocabulary.GOVERNMENT), layout.face, []
    for side in dice.pick(((1,), (3,), (1, 3))):
        gap = dice.between(2, em // 2)
        margins[side] = max(margins[side], min(max(margins) + em // 2, gap + dice.between(em // 3, em)))
        x, y = 0, -gap - face.height if side == 1 else layout.ys[-1] + gap
        for text in writer.sentence(dice.between(4, 16)).split():
            stamp = face.stamp(text)
            if x + stamp.width > layout.xs[-1]:
                break
            words.append(Placed(stamp, x, y, -1))
            x += stamp.width + face.space
    return words
