"""Everything read so far in one image, with the means to look again."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tablegraph.ocr.debris import is_debris
from tablegraph.ocr.glyphs import GlyphBook
from tablegraph.ocr.ink import NEAR_ENOUGH, Ink
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.recogniser import BLURRED, CAREFUL, QUICK, Character, Recogniser, Zoom
from tablegraph.ocr.scripts import prefer_common_script
from tablegraph.ocr.shapes import footnote_mark, weigh_shapes
from tablegraph.ocr.signs import name_mark
from tablegraph.ocr.words import Reading, split_at_sure_spaces, split_words, typewriter_pitch
from tablegraph_data.table import Box, Word

LONGEST_RUN = 9  # units; short, so that the rest of a line can be spelt from what a run teaches
LONE_GLYPH = 1.2  # units of width
UNSURE = 0.9
DOTS_CONFIDENCE = 0.5
STARS_CONFIDENCE = 0.7
STAR_LOOKALIKES = re.compile("[co]*[*xXk★\u4e00-\u9fff][*xXkco★\u4e00-\u9fff]*")


class Transcript:
    def __init__(self, ink: Ink, recogniser: Recogniser) -> None:
        self._ink = ink
        self._recogniser = recogniser
        printed_height = round(ink.unit / ink.scale[0])
        # Under eleven pixels an i looks like an l and letters run together, while figures stay distinct.
        self._book = GlyphBook(ink.unit, figures_only=printed_height < 11)
        self._zoom = BLURRED if printed_height < NEAR_ENOUGH[0] else QUICK
        self._phrases = phrases = find_phrases(ink)
        self._phrase_boxes = np.array([phrase.box for phrase in phrases])
        self._baselines = np.array([phrase.baseline for phrase in phrases if phrase.width >= LONE_GLYPH * ink.unit])
        self._pitch = typewriter_pitch(phrases, ink.unit)
        self.readings: list[Reading] = []
        self._dots: list[Reading] = []  # held back, as they may be dirt
        for phrase in phrases:
            if phrase.width >= LONE_GLYPH * phrase.unit:
                self._add(phrase)
        # Lone glyphs come last, as they are hard to recognise and most have by now been met inside a word.
        for phrase in phrases:
            if phrase.width < LONE_GLYPH * phrase.unit:
                self._add(phrase)
        prefer_common_script(self.readings)

    def words(self) -> list[Word]:
        return [Word(read.text, self.box_of(read.phrase), confidence=read.confidence) for read in self.readings]

    def box_of(self, phrase: Phrase) -> Box:
        """In the input's pixels."""
        x0, y0, x1, y1 = phrase.box
        across, down = self._ink.scale
        return x0 / across, y0 / down, x1 / across, y1 / down

    def look_again(self, word: Reading) -> None:
        """Reads again, larger, what is doubtful or in small print."""
        if set(word.text) == {"*"}:
            return  # the recogniser does no better on these at any size
        if (mark := footnote_mark(word.phrase)) and (read := self._recognise(mark, CAREFUL)).confidence > 0.6:
            word.characters = [character for character in word.characters if character.x < mark.box[0]]
            word.characters += read.characters
        elif (word.confidence < UNSURE or self._has_unread_ink(word)) and not name_mark(word.phrase):
            first, second = word.characters, self._recognise(word.phrase, CAREFUL)
            bonus = 0.3 if self._has_unread_ink(word) and len(second.characters) > len(first) else -0.05
            if len(second.characters) == len(first):
                word.characters = [_pooled(*pair) for pair in zip(first, second.characters, strict=True)]
            elif second.confidence + bonus > word.confidence:
                word.characters = second.characters
        if word.text.endswith("()") and len(word.phrase.glyphs) >= 3:
            # The recogniser overlooks a small 1 between brackets, but not on its own.
            start, _, stop, _ = word.phrase.glyphs[-2].tolist()
            if start - word.characters[-2].x > -0.2 * word.phrase.unit:
                inner = self._recogniser.read(word.phrase.between(start, stop).at_own_size(), CAREFUL)
                word.characters.insert(-1, inner[0].favouring("1", 30))

    def _has_unread_ink(self, word: Reading) -> bool:
        room = 0.2 + sum(0.85 if letter in "0123456789.,()" else 1.3 for letter in word.text)
        phrase = word.phrase
        return len(word.characters) < len(phrase.glyphs) or phrase.width > room * max(phrase.unit, self._pitch)

    def accept_dots(self, empty_cells: list[Box]) -> None:
        """Takes dots in empty cells for text, if they are as large as full stops and rest on a line of text."""
        if not empty_cells or len(self._dots) > 3 + 0.3 * len(self.readings):
            return  # so many are dirt
        cells, unit = np.array(empty_cells), self._ink.unit
        for dots in self._dots:
            _, top, _, bottom = dots.phrase.box
            box = self.box_of(dots.phrase)
            is_inside = ((cells[:, :2] <= box[:2]) & (cells[:, 2:] >= box[2:])).all(axis=1).any()
            if is_inside and bottom - top >= 0.12 * unit and self._rests_on_a_line(dots.phrase):
                self.readings.append(dots)

    def drop_if_dirt(self, words: list[Reading]) -> None:
        """Given all the words of a row or column, removes them if they are just a few specks' worth."""
        is_dirty = len(self._dots) >= 2
        if len(words) <= 3 and all(
            len(word.text) <= 2 and (word.confidence < 0.6 or (is_dirty and word.text in "-–•:")) for word in words
        ):
            self.readings = [word for word in self.readings if word not in words]

    def _rests_on_a_line(self, mark: Phrase) -> bool:
        return bool((np.abs(self._baselines - mark.box[3]) <= 0.1 * mark.unit).any())

    def _add(self, phrase: Phrase) -> None:
        mark = name_mark(phrase)
        if mark == "•" and phrase.width < 0.42 * phrase.unit and self._rests_on_a_line(phrase):
            mark = "."
        if mark and mark.startswith("."):
            self._dots.append(_named(phrase, mark, DOTS_CONFIDENCE))
            return
        words = [_named(phrase, mark, 1.0)] if mark else self._read_phrase(phrase)
        self.readings += [
            word
            for word in map(self._with_stars, words)
            if not is_debris(word.text, word.confidence, word.phrase.box, word.phrase.picture, self._ink)
        ]

    def _with_stars(self, word: Reading) -> Reading:
        """Cut out alone, asterisks are read as x, k or an ideograph. They are small, square, and above their line."""
        _, top, _, bottom = word.phrase.box
        if not 0.35 < (bottom - top) / self._ink.unit <= 0.65 or not STAR_LOOKALIKES.fullmatch(word.text):
            return word
        rises, squares = (self._baselines - bottom) / self._ink.unit, word.phrase.width / (bottom - top)
        if squares < 0.8 or not ((rises > 0.3) & (rises < 0.75)).any():
            return word
        if set(word.text) == {"*"} and squares < 1.45 * len(word.text):
            return word
        widths = word.phrase.glyphs[:, 2] - word.phrase.glyphs[:, 0]  # stars that touch are one glyph
        return _named(word.phrase, "*" * int((widths / (bottom - top) / 1.08).round().clip(1).sum()), STARS_CONFIDENCE)

    def _read_phrase(self, phrase: Phrase) -> list[Reading]:
        """Spells the words whose glyphs are known, and hands short runs of the others to the recogniser."""
        baseline = phrase.baseline
        pieces = split_at_sure_spaces(phrase, self._pitch)
        words = []
        start = 0
        while start < len(pieces):
            stop = start + 1
            if characters := self._spell(pieces[start], baseline):
                words += split_words(Reading(pieces[start], characters), self._pitch)
            else:
                left = pieces[start].box[0]
                while stop < len(pieces) and self._should_join(pieces[stop], left, pieces[stop - 1], baseline):
                    stop += 1
                run = phrase.between(left, pieces[stop - 1].box[2])
                for word in split_words(self._recognise(run, self._zoom), self._pitch):
                    self._book.learn(word, baseline)
                    words.append(word)
            start = stop
        return words

    def _spell(self, piece: Phrase, baseline: float) -> list[Character] | None:
        return self._spell_mark(piece, baseline) or self._book.spell(piece, baseline)

    def _spell_mark(self, piece: Phrase, baseline: float) -> list[Character] | None:
        """A bullet or a dash that stands between the words of a phrase."""
        mark = name_mark(piece)
        rise = (baseline - piece.box[3]) / piece.unit
        if mark is None or mark not in "•■—–-" or (mark not in "•■" and rise <= 0):
            return None
        return _named(piece, "*" if mark == "•" and rise > 0.4 else mark, 1.0).characters

    def _recognise(self, phrase: Phrase, zoom: Zoom) -> Reading:
        reading = weigh_shapes(Reading(phrase, self._recogniser.read(phrase, zoom)))
        may_be_dollar = reading.text in ("S", "s", "§") or (
            reading.text in ("$", "5", "8") and reading.confidence < 0.95
        )
        if may_be_dollar and (following := self._next_on_line(phrase)):
            # On its own a $ is nearly always taken for an S, and before a number seldom.
            joined = phrase.followed_by(following.opening(1.5))
            sign, *rest = weigh_shapes(Reading(joined, self._recogniser.read(joined, CAREFUL))).characters
            is_close = following.box[0] - phrase.box[2] < 6 * phrase.unit
            if self._zoom is BLURRED and is_close and rest and rest[0].text in "(0123456789" and sign.text in "Ss":
                sign = sign.favouring("$", 150)  # small print loses the stem
            if sign.candidates.get("$", 0) > reading.characters[0].candidates.get("$", 0) and sign.x < phrase.box[2]:
                reading.characters = [sign]
        return reading

    def _next_on_line(self, phrase: Phrase) -> Phrase | None:
        _, top, right, bottom = phrase.box
        x0, y0, _, y1 = self._phrase_boxes.T
        after = np.flatnonzero((x0 >= right) & (np.abs(y0 + y1 - top - bottom) < 0.7 * phrase.unit))
        return self._phrases[after[x0[after].argmin()]] if len(after) else None

    def _should_join(self, piece: Phrase, run_start: int, previous: Phrase, baseline: float) -> bool:
        if self._spell_mark(piece, baseline):
            return False
        if previous.box[2] - run_start < LONE_GLYPH * piece.unit:
            return True  # a lone glyph needs context
        fits = piece.box[2] - run_start < LONGEST_RUN * piece.unit or piece.width < LONE_GLYPH * piece.unit
        return fits and not self._book.spell(piece, baseline)


def _named(phrase: Phrase, text: str, confidence: float) -> Reading:
    return Reading(phrase, [Character({letter: confidence}, phrase.left) for letter in text])


def _pooled(first: Character, second: Character) -> Character:
    """The mean of two readings of one character."""
    options = first.candidates | second.candidates
    mean = {text: (first.candidates.get(text, 0) + second.candidates.get(text, 0)) / 2 for text in options}
    return replace(first, candidates=mean)
