"""Splits a phrase into words, at the recogniser's spaces and the gaps in the ink that go with them."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from tablegraph.ocr.alphabet import BLANK, SPACE
from tablegraph.ocr.crops import FRAMES_A_UNIT, MARGIN
from tablegraph.ocr.decoding import FAINTEST, Opinion, decode
from tablegraph.ocr.opinions import verdict
from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.small import Frames

LEGIBLE = 0.5  # confidence
SURE_SPACE = 0.9  # probability; a less likely one stays among the doubts of the text around it
SPACE_REACH = 0.5  # units from where the recogniser puts a space to the gap that it means


@dataclass(eq=False)
class Reading:
    """The ink between two sure spaces, and what it may say."""

    phrase: Phrase
    opinion: Opinion

    def __post_init__(self) -> None:
        self.revise(self.opinion)

    def revise(self, opinion: Opinion) -> None:
        """Sets the opinion, and with it the text and the confidence."""
        self.opinion = opinion
        self.text, self.confidence = verdict(opinion)


def readings_of(phrase: Phrase, frames: Frames) -> list[Reading]:
    if phrase.follows_dot:
        frames = _without_leading_point(frames)
    starts, cuts = [0], []
    spaces = [index for index, options in enumerate(frames.options) if options[0][0] == SPACE]
    for _, run in groupby(enumerate(spaces), key=lambda pair: pair[1] - pair[0]):
        indices = [index for _, index in run]
        if 1 - math.prod(1 - frames.options[index][0][2] for index in indices) > SURE_SPACE:
            starts.append(indices[0])
            cuts.append(float(frames.places[indices[0]] + frames.places[indices[-1]]) / 2 * phrase.ink.scale[0])
    parts = zip(split(phrase, cuts), pairwise([*starts, len(frames.options)]), strict=True)
    return [Reading(part, decode(frames.options[start:stop])) for part, (start, stop) in parts]


def _without_leading_point(frames: Frames) -> Frames:
    """A point in the margin, before the phrase's own ink, counts as nothing."""
    margin = math.ceil(MARGIN * FRAMES_A_UNIT) + 1
    cleared = [
        [(BLANK, "", chance) if text in ".," else (number, text, chance) for number, text, chance in options]
        for options in frames.options[:margin]
    ]
    return frames._replace(options=cleared + frames.options[margin:])


def least_sure(line: list[Reading]) -> float:
    return min(reading.confidence if reading.text else 0 for reading in line)


def pooled(first: list[Reading], second: list[Reading]) -> list[Reading]:
    """Two readings of a line as one, in which the surer counts for more. If their words differ, the surer alone."""
    if [reading.phrase.box for reading in first] != [reading.phrase.box for reading in second]:
        return max(first, second, key=least_sure)
    line = []
    for pair in zip(first, second, strict=True):
        weights = [reading.confidence**2 + FAINTEST for reading in pair]
        opinion: Opinion = defaultdict(float)
        for reading, weight in zip(pair, weights, strict=True):
            for text, probability in reading.opinion.items():
                opinion[text] += probability * weight / sum(weights)
        line.append(Reading(max(pair, key=lambda reading: reading.confidence).phrase, dict(opinion)))
    return line


def split_words(reading: Reading) -> list[tuple[str, Phrase]]:
    """Each word with its ink, where the text has come out with spaces after all."""
    words, (left, _, right, _) = reading.text.split(" "), reading.phrase.box
    places = [index + 0.5 for index, character in enumerate(reading.text) if character == " "]
    cuts = [left + (right - left) * place / len(reading.text) for place in places]
    return list(zip(words, split(reading.phrase, cuts), strict=True))


def split(phrase: Phrase, places: list[float]) -> list[Phrase]:
    """One part more than there are places. Each cut moves to the widest gap nearby."""
    if not places:
        return [phrase]
    left, _, right, _ = phrase.box
    gaps = list(zip(phrase.glyphs[:-1, 2].tolist(), phrase.glyphs[1:, 0].tolist(), strict=True))
    reach, cuts = SPACE_REACH * phrase.unit, [left]
    for place in places:
        near = [gap for gap in gaps if gap[0] - reach < place < gap[1] + reach and gap[0] > cuts[-1]]
        start, stop = max(near, key=lambda gap: gap[1] - gap[0] - abs(sum(gap) / 2 - place) / 4, default=(place, place))
        cuts.append(min(max(round((start + stop) / 2), cuts[-1]), right))
    return [phrase.between(start, stop) for start, stop in pairwise([*cuts, right])]
