"""What size and position tell that the recogniser cannot see in a tight crop."""

from __future__ import annotations

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.signs import correct_signs
from tablegraph.ocr.words import Reading

COMMA_DEPTH = 0.065  # units below the baseline; nine in ten points stay above it, and nearly all commas go below


def weigh_shapes(reading: Reading) -> Reading:
    """The reading with its candidates weighed by how far their ink reaches above and below the line."""
    phrase, characters = reading.phrase, _with_overlooked_underscores(reading.phrase, _with_overlooked_points(reading))
    text = "".join(character.text for character in characters)
    for match in re.finditer(r"(?<=\w)[.,]", text):
        depth = _depth(phrase, characters[match.start()].x)
        characters[match.start()] = characters[match.start()].favouring(
            ",", 10 ** np.clip(60 * (depth - COMMA_DEPTH), -1, 2.5)
        )
    if re.match(r"[Ss58§][(\d]", text) and len(phrase.glyphs) > 1:
        characters[0] = characters[0].favouring("$", 10 ** np.clip(30 * _overshoot(phrase), 0, 3.5))
    for match in reversed(list(re.finditer(r"(?<=%)[\do]", text))):
        ring = characters[match.start()]
        if ring.confidence < 0.95 and ring.x - characters[match.start() - 1].x < 0.8 * phrase.unit:
            del characters[match.start()]  # the lower ring of a per cent sign, read a second time
    return Reading(phrase, correct_signs(phrase, characters))


def _with_overlooked_points(reading: Reading) -> list[Character]:
    """The characters, and a point or comma wherever a dot stands unread on the line between two digits."""
    phrase, characters = reading.phrase, list(reading.characters)
    for x0, y0, x1, y1 in phrase.glyphs.tolist():
        if x1 - x0 <= 0.35 * phrase.unit and y0 >= phrase.baseline - 0.35 * phrase.unit and y1 >= phrase.baseline - 1:
            index = bisect([character.x for character in characters], (x0 + x1) / 2)
            if 0 < index < len(characters) and (characters[index - 1].text + characters[index].text).isdigit():
                characters[index] = replace(characters[index], after_space=False)
                characters.insert(index, Character({".": 0.5, ",": 0.3}, (x0 + x1) / 2, False))
    return characters


def _with_overlooked_underscores(phrase: Phrase, characters: list[Character]) -> list[Character]:
    """The characters, and an underscore wherever two of a word have nothing between them but a bar below the line."""
    found = characters[:1]
    for before, after in pairwise(characters):
        if after.x - before.x > 1.15 * phrase.unit and not after.after_space and (before.text + after.text).isalnum():
            middle, reach = (before.x + after.x) / 2 - phrase.left, 0.2 * phrase.unit
            between = phrase.picture[:, max(0, round(middle - reach)) : round(middle + reach)]
            is_inked = between > phrase.picture.max() / 4
            line = int(phrase.baseline - phrase.top)
            if is_inked.size and not is_inked[:line].any() and is_inked[line:].all(axis=1).any():
                found.append(Character({"_": 0.7}, (before.x + after.x) / 2, False))
        found.append(after)
    return found


def footnote_mark(phrase: Phrase) -> Phrase | None:
    """Several small raised characters that end a word."""
    bottoms = phrase.glyphs[:, 3].tolist()
    line = min(bottoms[:2]) - 0.17 * phrase.unit
    if bottoms[-1] >= line:
        return None
    mark = phrase.between(int(phrase.glyphs[phrase.glyphs[:, 3] >= line][-1, 2]), phrase.box[2])
    _, top, _, bottom = mark.box
    is_large = mark.width >= 0.7 * phrase.unit and bottom - top >= 0.6 * phrase.unit
    return mark.at_own_size() if is_large and top == phrase.box[1] else None


def _overshoot(phrase: Phrase) -> float:
    """How far the first glyph sticks out both above and below the others, in units."""
    first, others = phrase.glyphs[0], phrase.glyphs[1:]
    others = others[others[:, 3] - others[:, 1] >= 0.7 * (others[:, 3] - others[:, 1]).max()]
    above, below = others[:, 1].max() - first[1], first[3] - others[:, 3].min()
    return float(min(above + below - 1, 2 * above, 2 * below)) / phrase.unit


def _depth(phrase: Phrase, x: float) -> float:
    """How far the ink near `x` hangs below the baseline, in units. In small print that is under a pixel."""
    is_near = np.abs(np.arange(phrase.picture.shape[1]) + phrase.left + 0.5 - x) < 0.3 * phrase.unit
    if is_near.all() or not is_near.any():
        return COMMA_DEPTH
    baseline = _lower_edge(phrase.picture[:, ~is_near].sum(axis=1), 0.35)
    mark = phrase.picture[:, is_near].max(axis=1)
    mark[: max(0, int(baseline - 0.15 * phrase.unit))] = 0
    return (_lower_edge(mark, 0.2) - baseline) / phrase.unit if mark.any() else COMMA_DEPTH


def _lower_edge(profile: np.ndarray, share: float) -> float:
    """The row, between pixels, at which the profile falls below this share of its peak for good."""
    values = np.append(profile.astype(float), 0)
    level = share * max(1, values.max())
    last = len(values) - 1 - int(np.argmax(values[::-1] >= level))
    return last + (values[last] - level) / (values[last] - values[last + 1]) if values[last] else 0.0
