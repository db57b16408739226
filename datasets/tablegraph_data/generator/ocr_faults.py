"""What OCR engines do to a table's words. No fault joins words of two cells."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.generator.dice import Dice
from tablegraph_data.table import Word

_CONFUSIONS = dict(zip("$0O1lI5S,.8Be(-—%", "SO0l11S5.,B8c{~-9", strict=True))


def loose_boxes(dice: Dice, ink: NDArray[np.float32], lines: NDArray[np.float32], em: int) -> NDArray[np.float32]:
    """Boxes as a text detector draws them: between tight and line-high, padded, and each edge a little off."""
    blend = dice.pick((0, 0, 0.5, 1))
    padding = np.array([dice.uniform(0, 0.18), dice.uniform(0, 0.15)] * 2) * em
    jitter = np.frombuffer(dice.randbytes(ink.size), np.uint8).reshape(-1, 4) / 255 - 0.3
    growth = np.maximum(0, padding + jitter * dice.uniform(0.08, 0.25) * em)
    return (ink + blend * (lines - ink) + growth * (-1, -1, 1, 1)).astype(np.float32)


def _joined(words: list[Word], joins: Callable[[], bool], joint: str) -> list[Word]:
    result = words[:1]
    for word in words[1:]:
        last = result[-1]
        (left, top, right, bottom), box = last.box, word.box
        height = max(bottom - top, box[3] - box[1])
        on_one_line = min(bottom, box[3]) > max(top, box[1]) and box[0] > left
        if word.cell == last.cell and on_one_line and abs(box[0] - right) < height and joins():
            union = (left, min(top, box[1]), max(right, box[2]), max(bottom, box[3]))
            result[-1] = Word(last.text + joint + word.text, union, word.cell)
        else:
            result.append(word)
    return result


def phrases(dice: Dice, words: list[Word]) -> list[Word]:
    return _joined(words, lambda: True, " ")


def paragraphs(dice: Dice, words: list[Word]) -> list[Word]:
    """One box for all of a cell's lines, as engines that return blocks of text give."""
    result = []
    for cell, group in groupby(words, lambda word: word.cell):
        members = list(group)
        if cell is None:
            result += members
            continue
        lefts, tops, rights, bottoms = zip(*(word.box for word in members), strict=True)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        result.append(Word(" ".join(word.text for word in members), box, cell))
    return result


def merged(dice: Dice, words: list[Word]) -> list[Word]:
    share = dice.uniform(0.05, 0.4)
    return _joined(words, lambda: dice.chance(share), dice.pick(("", " ")))


def missed(dice: Dice, words: list[Word]) -> list[Word]:
    """Lone dashes and digits are lost most often."""
    share, lone_share = dice.uniform(0, 0.05), dice.pick((0.1, 0.3, 0.8))
    return [word for word in words if not dice.chance(lone_share if len(word.text) == 1 else share)] or words


def split(dice: Dice, words: list[Word]) -> list[Word]:
    share, result = dice.uniform(0.02, 0.12), []
    for word in words:
        text, (left, top, right, bottom) = word.text, word.box
        if len(text) > 3 and text.isascii() and right - left > bottom - top and dice.chance(share):
            cut = dice.between(1, len(text) - 1)
            middle = left + (right - left) * cut / len(text)
            result.append(Word(text[:cut], (left, top, middle, bottom), word.cell))
            result.append(Word(text[cut:], (middle, top, right, bottom), word.cell))
        else:
            result.append(word)
    return result


def misread(dice: Dice, words: list[Word]) -> list[Word]:
    share = dice.uniform(0.05, 0.35)
    for word in words:
        if dice.chance(share):
            place = dice.between(0, len(word.text) - 1)
            letter = word.text[place]
            word.text = word.text[:place] + _CONFUSIONS.get(letter, letter.swapcase()) + word.text[place + 1 :]
    return words


def stray(dice: Dice, words: list[Word]) -> list[Word]:
    """Specks read as punctuation, clear of every real word."""
    boxes = np.array([word.box for word in words])
    size = float(np.median(boxes[:, 3] - boxes[:, 1]))
    for _ in range(dice.between(1, 4)):
        width, height = size * dice.uniform(0.15, 0.5), size * dice.uniform(0.15, 1)
        x, y = dice.uniform(0, boxes[:, 2].max() - width), dice.uniform(0, boxes[:, 3].max() - height)
        near = (boxes[:, :2] < (x + width + size, y + height)) & (boxes[:, 2:] > (x - size, y))
        if min(x, y) >= 0 and not near.all(axis=1).any():
            words.append(Word(dice.pick(".,'|:~`i"), (x, y, x + width, y + height)))
    return words


def unread(dice: Dice, words: list[Word]) -> list[Word]:
    """Ink that was found, but that nothing could read."""
    return [Word("", word.box, word.cell) if dice.chance(0.06) else word for word in words]


def textless(dice: Dice, words: list[Word]) -> list[Word]:
    return [Word("", word.box, word.cell) for word in words]


# In the order in which they apply, with the share of faulty tables that each affects.
FAULTS: dict[Callable[[Dice, list[Word]], list[Word]], float] = {
    missed: 0.4,
    split: 0.3,
    merged: 0.3,
    phrases: 0.3,
    paragraphs: 0.08,
    misread: 0.4,
    stray: 0.15,
    unread: 0.2,
    textless: 0.12,
}
