"""Everything read so far in one image, with the means to look again."""

from __future__ import annotations

import re
from dataclasses import replace

from tablegraph.ocr.glyphs import GlyphBook
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.recogniser import CAREFUL, Character, Recogniser
from tablegraph.ocr.shapes import name_mark, weigh_shapes
from tablegraph.ocr.words import Reading, split_at_sure_spaces, split_words, typewriter_pitch
from tablegraph_data.table import Box, Word

LONGEST_RUN = 9  # units; the recogniser drops more letters from longer lines
UNSURE = 0.9
FAINT_MARK_CONFIDENCE = 0.5
TYPED_RULE = re.compile(r"[|¦丨]+|[-_=~*.·…]{4,}|_+")


class Transcript:
    def __init__(self, ink: Ink, recogniser: Recogniser) -> None:
        self._ink = ink
        self._recogniser = recogniser
        self._book = GlyphBook(ink.unit)
        phrases = find_phrases(ink)
        self._pitch = typewriter_pitch(phrases, ink.unit)
        self.readings: list[Reading] = []
        self._faint_marks: list[Reading] = []  # dots that may be dirt
        for phrase in phrases:
            self._add(phrase)
        self._is_speckled = len(self._faint_marks) > 3 + 0.3 * len(self.readings)

    def words(self) -> list[Word]:
        return [Word(read.text, self.box_of(read.phrase), confidence=read.confidence) for read in self.readings]

    def box_of(self, phrase: Phrase) -> Box:
        """In the input's pixels."""
        x0, y0, x1, y1 = phrase.box
        across, down = self._ink.scale
        return x0 / across, y0 / down, x1 / across, y1 / down

    def read_again_if_unsure(self, reading: Reading) -> None:
        """Reads a word again, larger, if its confidence is low or it has more glyphs than characters."""
        phrase, first = reading.phrase, reading.characters
        has_unread_ink = len(first) < len(phrase.glyphs)
        if name_mark(phrase) or (reading.confidence >= UNSURE and not has_unread_ink):
            return
        second = weigh_shapes(Reading(phrase, self._recogniser.read(phrase, CAREFUL)))
        if len(second.characters) == len(first):
            reading.characters = [_pooled(*pair) for pair in zip(first, second.characters, strict=True)]
        elif second.confidence + (0.3 if len(second.characters) > len(first) else -0.1) > reading.confidence:
            reading.characters = second.characters

    def accept_faint_marks(self, cell: Box) -> None:
        """Takes the dots in an otherwise empty cell for text, if they sit on a line of it and the scan is clean."""
        if self._is_speckled:
            return
        for mark in self._faint_marks:
            x0, y0, x1, y1 = self.box_of(mark.phrase)
            if cell[0] <= x0 and x1 <= cell[2] and cell[1] <= y0 and y1 <= cell[3] and self._is_printed(mark.phrase):
                self.readings.append(mark)

    def _is_printed(self, dots: Phrase) -> bool:
        """Whether dots are as large as full stops and rest on the baseline of some word."""
        _, top, _, bottom = dots.box
        unit = self._ink.unit
        return bottom - top >= 0.12 * unit and any(
            abs(reading.phrase.baseline - bottom) <= 0.1 * unit for reading in self.readings
        )

    def _add(self, phrase: Phrase) -> None:
        mark = name_mark(phrase)
        if mark and mark.startswith("."):
            self._faint_marks.append(_named(phrase, mark, FAINT_MARK_CONFIDENCE))
            return
        words = [_named(phrase, mark, 1.0)] if mark else self._read_phrase(phrase)
        self.readings += [word for word in words if not self._is_debris(word)]

    def _read_phrase(self, phrase: Phrase) -> list[Reading]:
        """Spells the words whose glyphs are known, and hands short runs of the others to the recogniser."""
        baseline = phrase.baseline
        pieces = split_at_sure_spaces(phrase, self._pitch)
        words = []
        start = 0
        while start < len(pieces):
            stop = start + 1
            if characters := self._book.spell(pieces[start], baseline):
                words += split_words(Reading(pieces[start], characters), self._pitch)
            else:
                left = pieces[start].box[0]
                while stop < len(pieces) and self._should_join(pieces[stop], left, pieces[stop - 1], baseline):
                    stop += 1
                run = phrase.between(left, pieces[stop - 1].box[2])
                for word in split_words(weigh_shapes(Reading(run, self._recogniser.read(run))), self._pitch):
                    if len(word.phrase.glyphs) == 1 and name_mark(word.phrase) in ("•", "■", "—", "–"):
                        word = _named(word.phrase, name_mark(word.phrase) or "", 1.0)
                    self._book.learn(word, baseline)
                    words.append(word)
            start = stop
        return words

    def _should_join(self, piece: Phrase, run_start: int, previous: Phrase, baseline: float) -> bool:
        if previous.box[2] - run_start < 1.3 * piece.unit:
            return True  # a lone glyph needs context
        fits = piece.box[2] - run_start < LONGEST_RUN * piece.unit or piece.width < 1.3 * piece.unit
        return fits and not self._book.spell(piece, baseline)

    def _is_debris(self, word: Reading) -> bool:
        """Leftovers of leaders and typed rules, dirt, and slivers of text that the image's edge cuts off."""
        x0, y0, x1, y1 = word.phrase.box
        height, width = self._ink.mask.shape
        unit = self._ink.unit
        is_low = y1 - y0 < 0.7 * unit
        is_doubtful = word.confidence < 0.8
        if (y0 == 0 or y1 == height) and is_low and (is_doubtful or y1 - y0 < 0.55 * unit):
            return True
        if (x0 == 0 or x1 == width) and x1 - x0 < 0.4 * unit and (is_doubtful or not word.text.isdigit()):
            return True
        is_dirt = word.confidence < 0.5 and y1 - y0 < 0.5 * unit
        return is_dirt or not word.text.strip(".,·…") or bool(TYPED_RULE.fullmatch(word.text))


def _named(phrase: Phrase, text: str, confidence: float) -> Reading:
    return Reading(phrase, [Character({letter: confidence}, phrase.left) for letter in text])


def _pooled(first: Character, second: Character) -> Character:
    """The mean of two readings of one character."""
    options = first.candidates | second.candidates
    mean = {text: (first.candidates.get(text, 0) + second.candidates.get(text, 0)) / 2 for text in options}
    return replace(first, candidates=mean)
