"""Reads the words of a table or a page."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tablegraph.models import Model
from tablegraph.ocr.alphabet import IDEOGRAPH, UNREADABLE
from tablegraph.ocr.debris import without_debris
from tablegraph.ocr.decoding import Opinion
from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.large import LargeRecogniser
from tablegraph.ocr.opinions import is_figure
from tablegraph.ocr.orientation import busiest_part, reads_better_turned
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.scripts import settle_scripts
from tablegraph.ocr.settling import DOUBTFUL, is_mostly, settle
from tablegraph.ocr.small import SmallRecogniser
from tablegraph.ocr.turned import with_turned_text
from tablegraph.ocr.words import Reading, least_sure, pooled, readings_of, split_words
from tablegraph_data.table import Image, Table, Word

OTHER_SIZE = 0.12  # of the unit; a doubtful phrase whose letters are further from it is read again at their size
ENLARGEMENT = 1.12  # of any other, so that its second reading is not the same
FIGURE_CAUTION = 2  # a power of the probability; a wrong figure, unlike a wrong word, looks right to its reader
STRETCH = 1.35  # gives each stroke of III the two frames that a repeated letter needs
_THIN_LETTERS = re.compile("[Ili]{2}")
_MINUS = re.compile(r"^(\W?)–(?=[\d.,$€£]+\d|\d)")


class WordReader:
    """Finds and reads words in upright grey images. Each recogniser is loaded when it is first needed.

    Args:
        threads: The CPU cores to use.
        model: A run folder or model.onnx of `task: text`. The default is the shipped model.
    """

    def __init__(self, threads: int = 1, model: Model | str | Path | None = None) -> None:
        self._threads, self._model = threads, model

    @cached_property
    def _small(self) -> SmallRecogniser:
        return SmallRecogniser(self._model, self._threads)

    @cached_property
    def _large(self) -> LargeRecogniser:
        return LargeRecogniser(self._threads)

    def read(self, image: Image) -> list[Word]:
        """Single words with tight ink boxes, text and confidence, in no particular order.

        Ink that says nothing legible is a word with no text, and a word in an unknown script is U+FFFD.
        """
        ink = find_ink(image)
        lines = self._first_opinions(image, find_phrases(ink))
        lines, turned = with_turned_text(image, lines, self._read_at_size)
        return self._finished(lines) + turned

    def read_table(self, image: Image, predict: Callable[[Image, list[Word]], Table]) -> Table:
        """The table that `predict` makes of the image's words."""
        return predict(image, self.read(image))

    def is_upside_down(self, image: Image) -> bool:
        """True only if a sample of the text reads clearly better when turned."""
        return reads_better_turned(busiest_part(image), self._skim)

    def _read_at_size(self, image: Image, unit: float) -> list[Word]:
        return self._finished(self._first_opinions(image, find_phrases(find_ink(image, unit))))

    def _skim(self, image: Image, phrases: list[Phrase]) -> list[Reading]:
        """With no second opinions, but for Chinese and Japanese."""
        readings = [reading for line in self._first_opinions(image, phrases) for reading in line]
        for reading in readings:
            if is_mostly(reading, IDEOGRAPH):
                reading.revise(self._read_large(reading.phrase))
        return readings

    def _read_large(self, phrase: Phrase) -> Opinion:
        return self._large.read(phrase)

    def _first_opinions(self, image: Image, phrases: list[Phrase]) -> list[list[Reading]]:
        """The small recogniser's. A lone glyph is read once only, as its size is all that tells x from X."""
        lines = self._read_small(image, phrases)
        doubtful = [
            index for index, line in enumerate(lines) if least_sure(line) < DOUBTFUL and len(phrases[index].glyphs) > 1
        ]
        resized = [_at_another_size(phrases[index], lines[index]) for index in doubtful]
        for index, line in zip(doubtful, self._read_small(image, resized), strict=True):
            lines[index] = pooled(lines[index], line)
        return lines

    def _read_small(self, image: Image, phrases: list[Phrase]) -> list[list[Reading]]:
        if not phrases:
            return []
        frames = self._small.read(image, [(phrase.input_box, phrase.input_unit, phrase.stretch) for phrase in phrases])
        return list(map(readings_of, phrases, frames))

    def _finished(self, lines: list[list[Reading]]) -> list[Word]:
        lines = without_debris(lines)
        settle([reading for line in lines for reading in line], self._read_large)
        parts = [[(text, ink, reading) for reading in line for text, ink in split_words(reading)] for line in lines]
        texts = settle_scripts([[text for text, _, _ in line] for line in parts])
        return [
            _word(text, ink, reading.confidence)
            for line, own_texts in zip(parts, texts, strict=True)
            for (_, ink, reading), text in zip(line, own_texts, strict=True)
        ]


def _at_another_size(phrase: Phrase, line: list[Reading]) -> Phrase:
    """Widened if its letters are crowded; at their own size if that is not the image's; or else a little enlarged."""
    if any(reading.confidence < DOUBTFUL and _THIN_LETTERS.search(reading.text) for reading in line):
        return replace(phrase, stretch=STRETCH)
    is_unlike = abs(phrase.own_unit / phrase.unit - 1) > OTHER_SIZE
    return replace(phrase, unit=phrase.own_unit if is_unlike else phrase.unit / ENLARGEMENT)


def _word(text: str, ink: Phrase, confidence: float) -> Word:
    if UNREADABLE in text or IDEOGRAPH in text:
        return Word(text.replace(IDEOGRAPH, UNREADABLE), ink.input_box, confidence=0.0)
    confidence = confidence**FIGURE_CAUTION if is_figure(text) else confidence if text else 0.0
    return Word(_MINUS.sub(r"\1-", text).replace("●", "•"), ink.input_box, confidence=confidence)
