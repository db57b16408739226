"""Sheets of lines in one typeface and one language, with the text and the box of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tablegraph_data.generator.corpus import Corpus
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.fonts import visual_order
from tablegraph_data.generator.printing import reproduction, wording
from tablegraph_data.generator.printing.setting import Setter
from tablegraph_data.generator.printing.typefaces import Font, find_fonts, has_glyphs, load_face, script_fonts
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.table import Image, Word

UNREADABLE = "\ufffd"  # the text of a line that is upside down

_TABLES_A_SHEET = 3  # of the corpus
_LONGEST_TEXT = 28  # characters
_SCREEN_SHARE = 0.17
_SCREEN_HEIGHTS = (7, 8, 8, 9, 9, 10, 10, 11, 12, 14)
_KINDS = {"english": 66.0, "language": 28.0, "ideographic": 2.7, "unread": 2.5, "upside down": 0.8}
# Typefaces like these set most documents.
_COMMON = re.compile("Arimo|STIX|Liberation|Nimbus|Carlito|Arial|Times|Helvetica|Calibri", re.IGNORECASE)
_COMMON_WEIGHT, _ITALIC_WEIGHT = 2.0, 0.7


class Sheet(NamedTuple):
    """An image, and lines on it with their ink's boxes. A line with no text is a piece of a rule, or dirt."""

    image: Image
    lines: list[Word]
    unit: float  # the height of a capital, in pixels


class Printer:
    """Prints sheets from the fonts and the corpus that a config names."""

    def __init__(self, config: GeneratorConfig) -> None:
        fonts = [font for font in find_fonts(config.fonts) if has_glyphs(font, "Aa1")]
        self._fonts = {font: _popularity(font) for font in fonts}
        self._corpus = Corpus(config.corpus) if config.corpus else None

    def sheet(self, seed: int) -> Sheet:
        """The same config and seed always give the same sheet."""
        dice = Dice(seed)
        kind = dice.weighted(_KINDS)
        font, texts = self._font_and_texts(dice, kind)
        if on_screen := dice.chance(_SCREEN_SHARE):
            face = load_face(font, dice.pick(_SCREEN_HEIGHTS), smooth=dice.chance(0.9))
        else:
            face = load_face(font, variant=dice.between(0, 2))
        scale = reproduction.choose_scale(dice, face.height, on_screen)
        setter = Setter(dice, face, scale, on_screen)
        lines = setter.fill(texts)
        image = reproduction.reproduce(dice, setter.coverage, setter.row_edges, face.height, scale, on_screen)
        boxes = np.array([line.box for line in lines]).reshape(-1, 4) * np.tile(scale, 2)
        unit = face.height * scale[1]
        if kind in ("ideographic", "unread"):
            unit *= dice.uniform(0.85, 1.35)  # their letters are taken for digits when the size is measured
        if kind == "upside down":
            image, boxes = image[::-1, ::-1].copy(), np.tile(image.shape[::-1], 2) - boxes[:, [2, 3, 0, 1]]
            lines = [Word(UNREADABLE if sum(map(str.islower, line.text)) > 3 else "?", line.box) for line in lines]
        placed = [Word(line.text, tuple(box)) for line, box in zip(lines, boxes.tolist(), strict=True)]
        return Sheet(image, [line for line in placed if kind != "upside down" or line.text == UNREADABLE], unit)

    def _font_and_texts(self, dice: Dice, kind: str) -> tuple[Font, Iterator[str]]:
        if kind in ("ideographic", "unread"):
            locale, letter = dice.pick(list((wording.IDEOGRAPHIC if kind == "ideographic" else wording.UNREAD).items()))
            font = dice.pick([font for font in (*self._fonts, *script_fonts()) if has_glyphs(font, letter)])
            return font, _foreign_texts(dice, locale, font)
        if kind == "language":
            locale = dice.weighted({locale: language.weight for locale, language in wording.LANGUAGES.items()})
            letters = wording.LANGUAGES[locale].letters
            fonts = {font: weight for font, weight in self._fonts.items() if has_glyphs(font, letters)}
            return dice.weighted(fonts), _texts(dice, {partial(wording.words, locale=locale): 80}, figures=15)
        writers: dict[wording.Writer, float] = {partial(wording.words, locale="en_US"): 6 if self._corpus else 40}
        if self._corpus:
            drafts = [self._corpus.draft(dice) for _ in range(_TABLES_A_SHEET)]
            cells = [entry.text for draft in drafts for entry in draft.entries if entry.text]
            writers[partial(_excerpt, cells=cells, weights=[_letters(text) + 1 for text in cells])] = 42
        return dice.weighted(self._fonts), _texts(dice, writers, figures=50)


def _popularity(font: Font) -> float:
    weight = _COMMON_WEIGHT if _COMMON.search(font.path.name) else 1
    return weight * (_ITALIC_WEIGHT if "Italic" in font.path.name else 1)


def _letters(text: str) -> int:
    return min(sum(map(str.isalpha, text)), _LONGEST_TEXT)


def _excerpt(dice: Dice, cells: list[str], weights: list[int]) -> str:
    words = dice.choices(cells, weights)[0].split()
    start = dice.between(0, len(words) - 1) if dice.chance(0.5) else 0
    text = " ".join(words[start : start + dice.between(1, 4)])
    return text.upper() if dice.chance(0.08) else text


def _texts(dice: Dice, writers: dict[wording.Writer, float], figures: float) -> Iterator[str]:
    others: dict[wording.Writer, float] = {
        wording.figure: figures,
        wording.code: figures / 3,
        wording.sign: figures / 3,
    }
    for writer in iter(partial(dice.weighted, writers | others), None):
        text = writer(dice)
        yield wording.decorated(dice, text) if writer in writers else text


def _foreign_texts(dice: Dice, locale: str, font: Font) -> Iterator[str]:
    while True:
        words = ["".join(filter(partial(has_glyphs, font), word)) for word in wording.words(dice, locale).split()]
        text = ("" if locale in wording.IDEOGRAPHIC else " ").join(visual_order(word) for word in words)
        figure = wording.figure(dice)
        yield dice.pick((text, text, text, text[:2], figure, f"{text}({figure})", f"{figure} {text[:2]}"))
