"""Sets text around a table's image, as a loose crop takes it in: captions, titles, notes and running text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import raised
from tablegraph_data.generator.fonts import Face, Family, Stamp, load_face
from tablegraph_data.generator.text import Writer
from tablegraph_data.table import Image

_LEAST_WIDTH = 14  # ems that text may take beside a narrower table
_LEAST_VISIBLE = 0.25  # of a word's ink box, for a word that the crop cuts to be read


class _Passage(NamedTuple):
    paragraphs: list[str]  # a tab sends the rest of a line to the right margin
    face: str = "regular"
    scale: float = 1
    align: float = 0  # the share of spare room on its left


class _Set(NamedTuple):
    stamp: Stamp
    face: Face
    x: int
    y: int


@dataclass
class Surrounded:
    image: Image
    shift: tuple[int, int]  # where the old image's top left corner now is
    texts: list[str]
    ink_boxes: NDArray[np.float32]
    line_boxes: NDArray[np.float32]


def _caption(writer: Writer) -> _Passage:
    dice = writer.dice
    label = dice.pick(vocabulary.CAPTION_LABELS).format(dice.between(1, 14))
    text = label + dice.pick("    \n") + writer.sentence(dice.between(2, 16)) + dice.pick(("", "."))
    face = dice.pick(("regular", "bold", "bold", "italic"))
    return _Passage(text.splitlines(), face, dice.pick((1, 1, 1.15)), dice.pick((0, 0, 0.5)))


def _heading(writer: Writer) -> _Passage:
    dice = writer.dice
    text = dice.pick(("", "", "", "3. ", "4.2 ")) + writer.head_case(writer.words(dice.between(1, 6)))
    return _Passage([text], dice.pick(("bold", "bold", "regular")), dice.pick((1.15, 1.3, 1.6)), dice.pick((0, 0, 0.5)))


def _titles(writer: Writer) -> _Passage:
    dice = writer.dice
    lines = [writer.head_case(writer.words(dice.between(2, 8))) for _ in range(dice.between(1, 2))]
    lines += dice.sample((writer.date(0), dice.pick(vocabulary.FINANCE.units)), dice.between(0, 2))
    return _Passage(
        lines, dice.pick(("bold", "bold", "regular")), dice.pick((1, 1, 1.15, 1.3)), dice.pick((0.5, 0.5, 0))
    )


def _unit_note(writer: Writer) -> _Passage:
    dice = writer.dice
    text = dice.pick(
        (*vocabulary.FINANCE.units, "(Per cent)", "(Rs. in '000)", "Unit: tonnes", "€ million", "(Number)")
    )
    return _Passage([text], dice.pick(("regular", "regular", "italic")), dice.pick((0.85, 1)), align=1)


def _prose(writer: Writer) -> _Passage:
    dice = writer.dice
    sentences = [writer.sentence(dice.between(7, 16)) for _ in range(dice.between(1, 2))]
    return _Passage([". ".join(sentences) + dice.pick((".", ".", ":", " as follows:"))], scale=dice.pick((1, 1, 1.15)))


def _fields(writer: Writer) -> _Passage:
    """Lines such as `Date: 3 May 2021`, at the left margin or at both."""
    dice = writer.dice
    answers, sides = (writer.codes(), writer.dates(), writer.places()), dice.between(1, 2)
    lines = [
        "\t".join(f"{dice.pick(vocabulary.FORM_LABELS)}: {dice.pick(answers)()}" for _ in range(sides))
        for _ in range(dice.between(1, 3))
    ]
    return _Passage(lines)


def _notes(writer: Writer) -> _Passage:
    dice = writer.dice
    marks = dice.pick(
        (*((label,) for label in vocabulary.NOTE_LABELS), ("*", "**"), ("(1)", "(2)"), ("Note:", "Source:"))
    )
    marks = dice.pick((marks, marks, marks, (raised("a"), raised("b")), (raised("1"), raised("2")), ("",)))
    lines = [f"{mark} {writer.sentence(dice.between(2, 14))}{dice.pick(('', '.'))}" for mark in marks]
    return _Passage(lines[: dice.between(1, 2)], dice.pick(("regular", "regular", "italic")), dice.pick((0.8, 0.9, 1)))


def _footer(writer: Writer) -> _Passage:
    dice = writer.dice
    page = dice.pick(("Page {} of {}", "{} / {}", "- {} -", "Page {}")).format(dice.between(1, 9), dice.between(9, 60))
    text = dice.pick((page, f"{writer.label(dice.between(2, 5))}\t{page}", "Thank you for your business!"))
    return _Passage([text], dice.pick(("regular", "italic", "bold")), dice.pick((0.85, 1)), dice.pick((0.5, 0.5, 1)))


_Kinds = dict[Callable[[Writer], _Passage], float]
_ABOVE: _Kinds = {_caption: 5, _heading: 2, _titles: 3, _prose: 3, _fields: 1.5, _unit_note: 1.5}
_BELOW: _Kinds = {_notes: 7, _prose: 3, _footer: 1.5, _caption: 1, _heading: 0.7, _fields: 0.5}


class _Compositor:
    def __init__(self, dice: Dice, family: Family, em: int, is_close: bool) -> None:
        self.dice, self.family, self.em, self.is_close = dice, family, em, is_close
        self.writer = Writer(dice, dice.pick((vocabulary.GOVERNMENT, vocabulary.FINANCE, vocabulary.SCIENCE)))

    def set(self, passage: _Passage, left: int, width: int) -> tuple[list[_Set], int]:
        """The words of `passage` from a height of 0 down, and its height."""
        face = load_face(self.family[passage.face], round(passage.scale * self.em), passage.face == "bold")
        words, y = [], 0
        for paragraph in passage.paragraphs:
            start, _, end = paragraph.partition("\t")
            lines = [(line, 0.0 if end else passage.align) for line in _wrapped(start, face, width)]
            for index, (line, align) in enumerate([*lines, *((line, 1.0) for line in _wrapped(end, face, width))]):
                spare = width - _width(line, face)
                if index == len(lines) and spare > _width(lines[-1][0], face) + self.em:
                    y -= round(1.2 * face.size)  # there is room beside the line before
                x = left + round(spare * align)
                for stamp in line:
                    words.append(_Set(stamp, face, x, y))
                    x += stamp.width + face.space
                y += round(1.2 * face.size)
        return words, y

    def stack(self, kinds: _Kinds, left: int, width: int, edge: int, direction: int) -> list[_Set]:
        """One or two passages, going up (-1) or down (1) from the table's `edge`."""
        dice, words = self.dice, []
        for _ in range(1 if self.is_close else dice.pick((1, 1, 1, 2))):
            kind = dice.weighted(kinds)
            passage, height = self.set(kind(self.writer), left, width)
            # Only its wording, or the space around it, tells text at the margin from a row.
            gaps = (0.15, 0.3, 0.6, 1, 1.6) if kind in (_caption, _notes, _prose) else (0.5, 0.9, 1.4, 2.2)
            edge += direction * round(dice.pick(gaps) * self.em * (0.4 if self.is_close else 1))
            words += [word._replace(y=word.y + edge - height * (direction < 0)) for word in passage]
            edge += direction * height
        return words

    def column(self, left: int, width: int, top: int, bottom: int) -> list[_Set]:
        """Running text, or a caption in the margin, beside the table."""
        text = ". ".join(self.writer.sentence(12) for _ in range(self.dice.between(1, 3)))
        passage = _caption(self.writer) if self.dice.chance(0.4) else _Passage([text])
        words, height = self.set(passage, left, width)
        top += self.dice.between(0, max(bottom - top - height, 0))
        return [word._replace(y=word.y + top) for word in words if word.y + top < bottom]


def _width(line: list[Stamp], face: Face) -> int:
    return sum(stamp.width + face.space for stamp in line) - face.space


def _wrapped(text: str, face: Face, width: int) -> list[list[Stamp]]:
    lines: list[list[Stamp]] = []
    for stamp in map(face.stamp, text.split()):
        if not lines or _width([*lines[-1], stamp], face) > width:
            lines.append([])
        lines[-1].append(stamp)
    return lines


def surround(dice: Dice, image: Image, table_box: tuple[int, int, int, int], family: Family, em: int) -> Surrounded:
    """`image`, grown to hold text outside `table_box`. `em` is the size of the table's type, in pixels."""
    cut = dice.between(em // 2, em) if dice.chance(0.3) else 0  # the crop runs through the outermost words
    compositor, (left, top, right, bottom) = _Compositor(dice, family, em, is_close=cut > 0), table_box
    overhang = max(dice.pick((0, 0, 0, 2, 6)) * em, (_LEAST_WIDTH * em - right + left) // 2)
    start, width = left - dice.pick((0, overhang)), right - left + 2 * overhang
    sides = dice.weighted({"above": 4, "below": 2.5, "above below": 3, "left": 0.5, "right": 0.5})
    words = compositor.stack(_ABOVE, start, width, top, -1) if "above" in sides else []
    words += compositor.stack(_BELOW, start, width, bottom, 1) if "below" in sides else []
    if sides in ("left", "right"):
        gap, width = dice.between(em // 2, 3 * em), dice.between(7, 14) * em
        words = compositor.column(right + gap if sides == "right" else left - gap - width, width, top, bottom)
    return _printed(image, words, em, cut)


def _printed(image: Image, words: list[_Set], em: int, cut: int) -> Surrounded:
    corners = np.array([(word.x, word.y) * 2 for word in words])
    ink = corners + [word.stamp[3:] for word in words]
    lines = corners + [(0, 0, word.stamp.width, word.face.height) for word in words]
    low, high = np.minimum(lines[:, :2].min(axis=0), 0), np.maximum(lines[:, 2:].max(axis=0), image.shape[::-1])
    page = np.pad(image, np.stack([-low, high - image.shape[::-1]], axis=1)[::-1], constant_values=int(image.max()))
    for word, (x0, y0, x1, y1) in zip(words, (lines - np.tile(low, 2)).tolist(), strict=True):
        pixels = np.ndarray((x1 - x0, y1 - y0), np.uint8, word.stamp.pixels).T
        np.minimum(page[y0:y1, x0:x1], pixels, out=page[y0:y1, x0:x1])

    start, stop = np.minimum(low + cut, 0), np.maximum(high - cut, image.shape[::-1])
    page = page[start[1] - low[1] : stop[1] - low[1], start[0] - low[0] : stop[0] - low[0]]
    lines[:, 1] = np.minimum(ink[:, 1], lines[:, 1] + em // 10)
    whole = (ink[:, 2:] - ink[:, :2]).prod(axis=1)
    ink, lines = (
        (boxes - np.tile(start, 2)).clip(0, page.shape[::-1] * 2).astype(np.float32) for boxes in (ink, lines)
    )
    is_read = (ink[:, 2:] - ink[:, :2]).prod(axis=1) > _LEAST_VISIBLE * whole
    texts = [word.stamp.text for word, read in zip(words, is_read, strict=True) if read]
    return Surrounded(np.ascontiguousarray(page), (-int(start[0]), -int(start[1])), texts, ink[is_read], lines[is_read])
