"""What size and position tell that the recogniser cannot see in a tight crop."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect
from dataclasses import replace

import numpy as np

from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.words import Reading

SAME_IN_BOTH_CASES = "COSUVWXZ"
COMMA_DEPTH = 0.065  # units below the baseline; nine in ten points stay above it, and nearly all commas go below


def name_mark(phrase: Phrase) -> str | None:
    """The text of a dash, a bullet or some dots. None for anything that the recogniser should read."""
    x0, y0, x1, y1 = phrase.box
    if y1 - y0 > (1.2 if len(phrase.glyphs) == 1 else 0.4) * phrase.unit or len(phrase.glyphs) > 3:
        return None
    widths, heights = (phrase.glyphs[:, 2:] - phrase.glyphs[:, :2]).T / phrase.unit
    ink = phrase.picture[y0 - phrase.top : y1 - phrase.top, x0 - phrase.left : x1 - phrase.left]
    solid = ink > 0.3 * ink.max()
    is_stacked = not solid.any(axis=1)[1:-1].all()
    if is_stacked:
        is_colon = len(widths) == 1 and widths[0] < 0.33 and heights[0] < 0.85 and solid.any(axis=1).mean() < 0.72
        return ":" if is_colon else None
    if y1 - y0 <= 0.33 * phrase.unit and (widths >= np.maximum(0.24, 1.45 * heights)).all():
        return "".join("—" if width > 1.1 else "–" if width > 0.65 else "-" for width in widths)
    if max(widths.max(), heights.max()) < 0.28:
        return "." * len(widths)
    is_filled = solid[len(solid) // 2].mean() > 0.8 and solid.mean() > 0.68
    if len(widths) == 1 and 0.75 <= widths[0] / heights[0] <= 1.33 and is_filled and _has_no_hole(ink):
        return "■" if solid.mean() > 0.93 and widths[0] > 0.45 else "•"
    return None


def _has_no_hole(ink: np.ndarray) -> bool:
    height, width = ink.shape
    return bool(ink[height // 4 : height - height // 4, width // 4 : width - width // 4].min() > 0.5 * ink.max())


def weigh_shapes(reading: Reading) -> Reading:
    """The reading with its candidates weighed by how far their ink reaches above and below the line."""
    phrase, characters = reading.phrase, _with_overlooked_points(reading)
    text = "".join(character.text for character in characters)
    if not text.isascii() and not any(map(_is_ideograph, text)):
        characters = [_half_width(character) for character in characters]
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
    _, top, _, bottom = phrase.box
    if len(text) == 1 and text in SAME_IN_BOTH_CASES and bottom - top < 0.84 * phrase.unit:
        characters = [replace(characters[0], candidates={text.lower(): characters[0].confidence})]
    return Reading(phrase, characters)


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


def prefer_latin(readings: list[Reading]) -> None:
    """In an image with next to no ideographs, a lone one is more likely the sign that it resembles, as 十 does +."""
    found = [(word, index) for word in readings for index, letter in enumerate(word.text) if _is_ideograph(letter)]
    if any(len(word.text) > 1 and all(map(_is_ideograph, word.text)) for word, _ in found):
        return
    for word, index in found:
        character = word.characters[index]
        if others := [text for text in character.candidates if not _is_ideograph(text)]:
            word.characters[index] = character.favouring(max(others, key=character.candidates.__getitem__), 1000)


def _is_ideograph(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W" and letter.isalpha()


def _half_width(character: Character) -> Character:
    """Full-width punctuation belongs with ideographs alone."""
    if unicodedata.east_asian_width(character.text) != "F":
        return character
    narrow = unicodedata.normalize("NFKC", character.text)
    return replace(character, candidates={narrow: character.confidence + character.candidates.get(narrow, 0)})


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
