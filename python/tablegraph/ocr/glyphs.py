"""Spells words from glyphs that the recogniser has already read in the same image.

A table repeats a few dozen shapes, and comparing two shapes costs a small fraction of recognising one.
A word with any glyph that is new, blurred or ambiguous is left to the recogniser.
"""

from __future__ import annotations

import math
import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.words import Reading

SURE = 0.95  # only characters read with this confidence are learnt
SAME_SHAPE = 0.14  # distance between shapes, relative to their size
IDENTICAL_SHAPE = 0.05
CAPACITY = 1500  # shapes; keeps the time for a glyph bounded on large, noisy images
GRID = (16, 18)  # samples across and down, ten to a unit
SUBPIXELS = 8
WIDEST_GLYPH = 1.55  # units
ONE_LETTER_CUT = re.compile("[rl]n|cl|vv")  # how m, h, d and w read when cut in two
LOOKALIKES = set("1lI|0Oo")
# Context tells lookalikes apart, so only words in which it agrees are spelt: figures, a plain word, or capitals.
PLAIN = re.compile(r"[^A-Za-z|]+|[^\w|]*(?:(?![lI])[A-Za-z][a-z]*|[A-Z]+)(?:[^\w|]+[a-z]*)*", re.ASCII)

Shape = NDArray[np.float32]
Match = tuple[float, Character]  # with its distance


class GlyphBook:
    """The shapes read so far in one image, with what each one says."""

    def __init__(self, unit: float, figures_only: bool) -> None:
        self._unit = unit
        self._figures_only = figures_only
        self._shapes = np.zeros((CAPACITY, GRID[0] * GRID[1] + 3), np.float32)
        self._half_squares = np.zeros(CAPACITY, np.float32)
        self._characters: list[Character] = []

    def learn(self, reading: Reading, baseline: float) -> None:
        """Takes in the sure characters of a word."""
        for character, start, stop in _columns_of_characters(reading):
            count = len(self._characters)
            if character.confidence < SURE or count == CAPACITY or (self._figures_only and character.text.isalpha()):
                continue
            shape = self._describe(reading.phrase, start, stop, baseline)
            if not count or self._nearest(shape)[0] > IDENTICAL_SHAPE:
                self._shapes[count], self._half_squares[count] = shape, shape @ shape / 2
                self._characters.append(character)

    def spell(self, phrase: Phrase, baseline: float) -> list[Character] | None:
        """The characters of a word, if all of its ink is made of known shapes."""
        if not phrase.is_gap_clear.all():
            return None
        matches: list[Match] = []
        for start, _, stop, _ in phrase.glyphs.tolist():
            found = self._match(phrase, start, stop, baseline)
            if not found:
                return None
            matches += found
        text = "".join(character.text for _, character in matches)
        is_anchored = any(letter.isalnum() and letter not in LOOKALIKES for letter in text) or LOOKALIKES.isdisjoint(
            text
        )
        is_identical = max(distance for distance, _ in matches) <= IDENTICAL_SHAPE
        if (is_anchored and PLAIN.fullmatch(text)) or (
            is_identical and not re.search(r"[lIO|]|[A-Za-z][01]|[01][A-Za-z]", text)
        ):
            return [character for _, character in matches]
        return None

    def _match(self, phrase: Phrase, start: int, stop: int, baseline: float) -> list[Match]:
        """Known shapes that cover these columns: one, or several that touch."""
        matches = []
        cuts = None
        while start < stop:
            found = self._lookup(phrase, start, stop, baseline)
            end = stop
            if found is None:
                cuts = _necks(phrase, start, stop) if cuts is None else cuts
                options = [(self._lookup(phrase, start, cut, baseline), cut) for cut in cuts if cut > start]
                found, end = next(((match, cut) for match, cut in reversed(options) if match), (None, stop))
                if found is None:
                    return []
            matches.append(found)
            start = end
        return [] if ONE_LETTER_CUT.search("".join(character.text for _, character in matches)) else matches

    def _lookup(self, phrase: Phrase, start: int, stop: int, baseline: float) -> Match | None:
        if not self._characters or stop - start > WIDEST_GLYPH * self._unit:
            return None
        distance, known = self._nearest(self._describe(phrase, start, stop, baseline))
        return (distance, Character(known.candidates, (start + stop) / 2)) if distance <= SAME_SHAPE else None

    def _nearest(self, shape: Shape) -> tuple[float, Character]:
        count = len(self._characters)
        closeness = self._shapes[:count] @ shape - self._half_squares[:count]
        best = int(closeness.argmax())
        return max(0.0, float(shape @ shape - 2 * closeness[best])) ** 0.5, self._characters[best]

    def _describe(self, phrase: Phrase, start: int, stop: int, baseline: float) -> Shape:
        """The ink in these columns, blurred and centred so that its place between pixels does not matter.

        The samples have length 1. The ink's weight, width and height on the line follow them.
        """
        ink = phrase.picture[:, start - phrase.left : stop - phrase.left].astype(np.float32)
        height, width = ink.shape
        (total, moment_x), (moment_y, _) = (_moments(height) @ ink @ _moments(width).T).tolist()
        x, y = moment_x / (total or 1), moment_y / (total or 1)
        down = _sampler(height, round(y * SUBPIXELS), GRID[1], self._unit)
        across = _sampler(width, round(x * SUBPIXELS), GRID[0], self._unit)
        samples = (down @ ink @ across.T).ravel()
        length = float(samples @ samples) ** 0.5 or 1
        shape = np.empty(len(samples) + 3, np.float32)
        shape[:-3] = samples / length
        level = phrase.top + y - baseline
        shape[-3:] = 0.7 * math.log(length / 1000), 0.5 * width / self._unit, 0.8 * level / self._unit
        return shape


@lru_cache(maxsize=256)
def _moments(size: int) -> NDArray[np.float32]:
    return np.stack([np.ones(size), np.arange(size)]).astype(np.float32)


@lru_cache(maxsize=4096)
def _sampler(size: int, centre: int, count: int, unit: float) -> NDArray[np.float32]:
    """[count, size]: Gaussian weights for samples around a centre given in subpixels."""
    places = centre / SUBPIXELS + (np.arange(count) - (count - 1) / 2) * unit / 10
    weights = np.exp(-0.5 * ((places[:, None] - np.arange(size)) / (0.06 * unit)) ** 2)
    return np.where(weights > 1e-3, weights, 0).astype(np.float32)


def _columns_of_characters(reading: Reading) -> list[tuple[Character, int, int]]:
    """The characters whose ink can be told from their neighbours' beyond doubt, with its columns."""
    phrase, characters = reading.phrase, reading.characters
    is_one_each = len(characters) == len(phrase.glyphs)
    places = [character.x for character in characters]
    owners = np.arange(len(places)) if is_one_each else np.searchsorted(phrase.gap_middles, places)
    shares = []
    for index, (start, _, stop, _) in enumerate(phrase.glyphs.tolist()):
        own = [character for character, owner in zip(characters, owners, strict=True) if owner == index]
        shares.append(_share_out(phrase, own, start, stop) if own else [])
        if not own or (is_one_each and not shares[-1]):
            return []  # one broken glyph and one joined pair would shift all between them
    # Where a glyph cannot be shared out, one of its characters may really be stuck to a neighbour.
    return [item for index, share in enumerate(shares) if all(shares[max(0, index - 1) : index + 2]) for item in share]


def _share_out(phrase: Phrase, characters: list[Character], start: int, stop: int) -> list[tuple[Character, int, int]]:
    """Parts one glyph among its characters, if there is just one way that gives each a plausible width and place."""
    if len(characters) > 5:
        return []
    necks = _necks(phrase, start, stop) if len(characters) > 1 else []
    ways: list[list[tuple[Character, int, int]]] = [[]]
    for character in characters:
        narrowest, widest = _plausible_widths(character.text)
        ways = [
            [*way, (character, left, right)]
            for way in ways
            for left in [way[-1][2] if way else start]
            for right in ([stop] if character is characters[-1] else necks)
            if narrowest < (right - left) / phrase.unit <= widest
            and abs((left + right) / 2 - character.x) < 0.42 * phrase.unit
        ]
    return ways[0] if len(ways) == 1 else []


def _plausible_widths(letter: str) -> tuple[float, float]:
    """In units. A glyph outside them is part of a letter, or has a neighbour stuck to it."""
    if letter in "ijlI.,:;()[]'!":
        return 0, 0.55
    if letter in "1frt":
        return 0.15, 0.75 if letter == "1" else 0.65
    if letter in "mwMW%":
        return 0.8, WIDEST_GLYPH
    if letter in "bdghknopquvxy":
        return 0.54, 0.92
    if letter.isupper():
        return 0.4, 0.95 if letter in "BEFJLPSZ" else 1.2
    return (0.42, 0.9 if letter.isdigit() else 0.8) if letter.isalnum() else (0.2, WIDEST_GLYPH)


def _necks(phrase: Phrase, start: int, stop: int) -> list[int]:
    """The columns at which touching glyphs may part."""
    columns = np.arange(start + 1, stop)
    if len(columns) < 3:
        return []
    profile = phrase.picture[:, start - phrase.left : stop - phrase.left]
    ink = np.minimum(profile[:, 1:], profile[:, :-1]).sum(axis=0)
    is_neck = (ink[1:-1] <= ink[:-2]) & (ink[1:-1] < ink[2:]) & (ink[1:-1] < 0.2 * 255 * phrase.unit)
    return columns[1:-1][is_neck].tolist()
