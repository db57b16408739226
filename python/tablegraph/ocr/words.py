"""Splits a phrase that has been read into words, at the recogniser's spaces and at the gaps in the ink."""

from __future__ import annotations

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.recogniser import Character

# The narrowest gap, in units, that parts words: by whether the recogniser saw a space, saw none, or did not look.
NARROWEST_SPACE = {True: 0.0, None: 0.29, False: 0.42}
FIGURES = set("0123456789.,")


@dataclass(eq=False)
class Reading:
    """Some ink, and what it says."""

    phrase: Phrase
    characters: list[Character]

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)

    @property
    def confidence(self) -> float:
        return min(character.confidence for character in self.characters)


def typewriter_pitch(phrases: list[Phrase], unit: float) -> float:
    """The distance from one letter to the next if narrow letters take as much room as wide ones, or else 0."""
    steps, widths = [np.empty(0)], [np.empty(0)]
    for phrase in phrases:
        width = phrase.glyphs[:, 2] - phrase.glyphs[:, 0]
        close = (phrase.gaps < 0.7 * unit) & (np.maximum(width[1:], width[:-1]) > 0.45 * unit)
        steps.append(np.diff(phrase.glyphs[:, 0] + width / 2)[close])
        widths.append(np.minimum(width[1:], width[:-1])[close])
    step, narrower = np.concatenate(steps), np.concatenate(widths)
    if len(step) < 8:
        return 0.0
    pitch = float(np.median(step))
    beside_narrow = step[narrower < 0.4 * pitch]
    judged = beside_narrow if len(beside_narrow) >= 4 else step
    is_even = np.mean(np.abs(judged / pitch - 1) < 0.13) > (0.55 if judged is beside_narrow else 0.9)
    return pitch if is_even and pitch > 0.62 * unit else 0.0


def split_at_sure_spaces(phrase: Phrase, pitch: float) -> list[Phrase]:
    """Pieces that are each one word or more, as far as can be told before reading."""
    is_narrow = phrase.glyphs[:, 2] - phrase.glyphs[:, 0] < 0.5 * phrase.unit
    is_point = phrase.glyphs[:, 3] - phrase.glyphs[:, 1] < 0.3 * phrase.unit
    slack = 0.1 * is_narrow + 0.15 * is_point
    needed = 0.8 * pitch or phrase.unit * (0.3 + slack[1:] + slack[:-1])
    return _split(phrase, phrase.gap_middles[(phrase.gaps >= needed) & phrase.is_gap_clear].tolist())


def split_words(reading: Reading, pitch: float) -> list[Reading]:
    phrase, characters = reading.phrase, reading.characters
    gaps, middles = phrase.gaps.tolist(), phrase.gap_middles.tolist()
    left, _, right, _ = phrase.box
    starts, cuts = [0], []
    for index, (before, after) in enumerate(pairwise(characters), 1):
        between = slice(bisect(middles, before.x), bisect(middles, after.x))
        gap, cut = max(zip(gaps[between], middles[between], strict=True), default=(0, (before.x + after.x) / 2))
        if left + 1 < cut < right - 1 and gap >= _narrowest_space(before, after, phrase.unit, pitch):
            starts.append(index)
            cuts.append(cut)
    parts = zip(_split(phrase, cuts), pairwise([*starts, len(characters)]), strict=True)
    return [Reading(part, characters[start:stop]) for part, (start, stop) in parts if len(part.glyphs)]


def _narrowest_space(before: Character, after: Character, unit: float, pitch: float) -> float:
    pair = before.text + after.text
    if pitch:
        return pitch * (0.85 if not after.after_space else 0.6 if FIGURES.issuperset(pair) else 0.3)
    if not pair.isascii() and after.after_space is False:
        return 0.8 * unit  # ideographs and their punctuation stand loosely
    # Figures all take the same room, so the narrow ones leave gaps inside a number.
    slack = 0.12 * pair.count("1") + 0.06 * FIGURES.issuperset(pair)
    slack += 0.2 * (
        after.text in ",;)"
        or (after.text == "." and before.text.isalpha())
        or ("." in pair and FIGURES.issuperset(pair) and not after.after_space)
    )
    return unit * (NARROWEST_SPACE[after.after_space] + slack)


def _split(phrase: Phrase, cuts: list[float]) -> list[Phrase]:
    if not cuts:
        return [phrase]
    left, _, right, _ = phrase.box
    return [phrase.between(start, stop) for start, stop in pairwise([left, *map(round, cuts), right])]
