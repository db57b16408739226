"""What the reader of each format hands over."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tablegraph_data.errors import InputError
from tablegraph_data.table import Box, Word


@dataclass
class WordPage:
    """One page's words, in the file's own units."""

    words: list[Word] = field(default_factory=list)
    size: tuple[float, float] | None = None  # width and height, where the file states them
    in_pixels: bool = True  # ALTO may measure in millimetres or inches
    sharing: list[slice] = field(default_factory=list)  # runs of words that have only one box between them


def parse_box(values: Iterable[Any], place: str) -> Box:
    """From left, top, right and bottom. `place` is for the message."""
    try:
        x0, y0, x1, y1 = map(float, values)
        if math.isfinite(x0 + y0 + x1 + y1) and not isinstance(values, str):
            return x0, y0, x1, y1
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{place}: a box needs four finite numbers, but found {values!r:.80}. Mend or remove it.")


def parse_sized_box(values: Iterable[Any], place: str) -> Box:
    """From left, top, width and height."""
    left, top, width, height = parse_box(values, place)
    return left, top, left + width, top + height


def parse_confidence(value: Any, full: float) -> float:
    """From a score out of `full`. An absent or unusable score casts no doubt on the text."""
    try:
        score = float(value) / full
    except (TypeError, ValueError, OverflowError):
        return 1.0
    return score if 0 <= score <= 1 else 1.0
