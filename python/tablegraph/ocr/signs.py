"""Signs that tables are full of and the recogniser is poor at, known by their shapes. Lengths are in units."""

from __future__ import annotations

import numpy as np

from tablegraph.blobs import Flags
from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.recogniser import Character

SAME_IN_BOTH_CASES = set("COSUVWXZ")
DAGGER_LOOKALIKES = set("t+十↑")
TICK_LOOKALIKES = set("vV√∨✓✔yY/JL")


def name_mark(phrase: Phrase) -> str | None:
    """The text of a dash, a bullet, a colon or some dots. None for anything that the recogniser should read."""
    _, top, _, bottom = phrase.box
    height = (bottom - top) / phrase.unit
    if height > (1.2 if len(phrase.glyphs) == 1 else 0.4) or len(phrase.glyphs) > 3:
        return None
    widths, heights = (phrase.glyphs[:, 2:] - phrase.glyphs[:, :2]).T / phrase.unit
    solid = _solid(phrase, 0.3)
    inked_rows = np.asarray(solid.any(axis=1))
    if not inked_rows[1:-1].all():
        if len(widths) == 1 and widths[0] < 0.33 and height < 0.85 and inked_rows.mean() < 0.72:
            return ":"
        is_two_bars = len(widths) == 1 and height < 0.55 < widths[0] and solid[inked_rows].mean() > 0.8
        return "=" if is_two_bars else None
    if height <= 0.33 and (widths >= np.maximum(0.24, np.where(widths > 0.3, 1.15, 1.4) * heights)).all():
        return "".join("—" if width > 1.1 else "–" if width > 0.65 else "-" for width in widths)
    if max(widths.max(), heights.max()) < 0.28:
        return "." * len(widths)
    if len(widths) == 1 and 0.75 <= widths[0] / height <= 1.33 and solid.mean() > 0.68 and _has_no_hole(phrase):
        return "■" if solid.mean() > 0.93 and widths[0] > 0.45 else "•"
    return None


def correct_signs(phrase: Phrase, characters: list[Character]) -> list[Character]:
    """The characters, with ticks, daggers, ±, Roman numerals and lone letters put right where the ink shows them."""
    _, top, _, bottom = phrase.box
    height = (bottom - top) / phrase.unit
    first = characters[0]
    if len(characters) == len(phrase.glyphs) == 1:
        if first.text in TICK_LOOKALIKES and _is_tick(phrase):
            return [first.as_text("✓")]
        if first.text in DAGGER_LOOKALIKES and _is_dagger(phrase):
            return [first.as_text("†")]
    if len(characters) == len(phrase.glyphs) and sum(character.text.isalnum() for character in characters) == 1:
        heights = (phrase.glyphs[:, 3] - phrase.glyphs[:, 1]) / phrase.unit
        characters = [_in_its_case(*pair) for pair in zip(characters, heights, strict=True)]
    is_misread = len(characters) != len(phrase.glyphs) or any(character.text == "|" for character in characters)
    if 0.85 < height < 1.2 and _is_bars(phrase):
        if not is_misread:
            return [character.favouring("I", 20) for character in characters]
        centres = phrase.glyphs[:, ::2].mean(axis=1).tolist()
        return [Character({"I": 0.6, "1": 0.3, "l": 0.1}, x, after_space=False) for x in centres]
    return [
        character.as_text("±") if character.text == "+" and _is_plus_minus(phrase, character) else character
        for character in characters
    ]


def _in_its_case(character: Character, height: float) -> Character:
    """With no other letter beside it, only its size tells x from X."""
    if character.text.upper() not in SAME_IN_BOTH_CASES or 0.84 <= height < 0.92:
        return character
    return character.as_text(character.text.lower() if height < 0.84 else character.text.upper())


def _solid(phrase: Phrase, level: float) -> Flags:
    """Within the phrase's box, where the ink reaches this share of its peak."""
    x0, y0, x1, y1 = phrase.box
    ink = phrase.picture[y0 - phrase.top : y1 - phrase.top, x0 - phrase.left : x1 - phrase.left]
    return ink > level * ink.max()


def _has_no_hole(phrase: Phrase) -> bool:
    solid = _solid(phrase, 0.5)
    height, width = solid.shape
    return bool(solid[height // 4 : height - height // 4, width // 4 : width - width // 4].all())


def _is_tick(phrase: Phrase) -> bool:
    """A short arm on the left and a long one on the right, which meet at the bottom."""
    solid = _solid(phrase, 0.3)
    height, width = solid.shape
    quarter = max(1, width // 4)
    left_top, right_top = solid[:, :quarter].any(axis=1).argmax(), solid[:, -quarter:].any(axis=1).argmax()
    is_open_below_right = not solid[height * 2 // 3 :, -quarter:].any()
    left_starts_midway = 0.25 * height < left_top - right_top < 0.72 * height
    return bool(width > 0.6 * height and is_open_below_right and left_starts_midway)


def _is_dagger(phrase: Phrase) -> bool:
    """Tall, and below its crossbar a plain stem in the middle, where a t has a hook."""
    solid = _solid(phrase, 0.3)
    height, width = solid.shape
    stem = np.asarray(solid[height // 2 + 1 :].any(axis=0))
    return bool(height >= max(0.9 * phrase.unit, 1.5 * width) and stem.any() and not stem[0] and not stem[-1])


def _is_bars(phrase: Phrase) -> bool:
    """Nothing but plain upright strokes of full height."""
    widths = phrase.glyphs[:, 2] - phrase.glyphs[:, 0]
    if widths.max() > 0.3 * phrase.unit:
        return False
    return bool(_solid(phrase, 0.25)[1:-1].all(axis=0).sum() >= 0.65 * widths.sum())


def _is_plus_minus(phrase: Phrase, character: Character) -> bool:
    """Whether the glyph ends in a bar of its full width, and is no wider than one sign."""
    x0, y0, x1, y1 = phrase.glyphs[np.searchsorted(phrase.gap_middles, character.x)].tolist()
    solid = _solid(phrase.between(x0, x1), 0.3)
    return bool(max(x1 - x0, y1 - y0) <= 1.0 * phrase.unit and len(solid) > 5 and solid[-2:].mean(axis=1).max() > 0.8)
