"""Checks the options of extraction, which are the same on the command line and in Python."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, Literal

from tablegraph.hints import Area, Hints
from tablegraph_data.errors import UsageError

OCR_MODES = ("auto", "always", "never")
BUILTIN_ENGINE = "builtin"
DECIMAL_MARKS = (".", ",")
PASSWORD_VARIABLE = "TABLEGRAPH_PASSWORD"

OcrMode = Literal["auto", "always", "never"]
OneArea = str | Sequence[float] | tuple[int, Sequence[float]] | Area
Areas = OneArea | Iterable[OneArea]
Columns = str | Iterable[float]


def checked_hints(
    cropped: bool, area: Areas | None, columns: Columns | None, ocr: OcrMode, min_confidence: float
) -> Hints:
    """Raises UsageError for a value that cannot be meant."""
    areas = tuple(map(_area, _listed_areas(area)))
    if areas and cropped:
        raise UsageError("`cropped` makes each page one table, but `area` names a part of it. Give one of them.")
    borders = [] if columns is None else _numbers(columns)
    if borders is None:
        raise UsageError(f"columns is {columns!r}. Give the x of each border between two columns, such as 120,310.5.")
    if ocr not in OCR_MODES:
        raise UsageError(f"ocr is {ocr!r}. Give auto, always or never; a stage of your own goes to Extractor(ocr=...).")
    if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
        raise UsageError(f"the least confidence is {min_confidence!r}. Give a number from 0 to 1.")
    return Hints(bool(cropped), areas, tuple(sorted(set(borders))), ocr, float(min_confidence))


def checked_decimal(decimal: str | None) -> str | None:
    """Raises UsageError for anything but a point, a comma or None."""
    if decimal not in (None, *DECIMAL_MARKS):
        raise UsageError(f'decimal is {decimal!r}. Give "." or ",", or leave it to what the document shows.')
    return decimal


def chosen_password(password: str | None) -> str | None:
    """The given one, or else that in the environment."""
    return password or os.environ.get(PASSWORD_VARIABLE) or None


def _listed_areas(area: Any) -> list[Any]:
    if area is None:
        return []
    if isinstance(area, str | Area) or not isinstance(area, Iterable):
        return [area]
    parts = list(area)
    return [parts] if parts and isinstance(parts[0], Real) else parts


def _area(given: Any) -> Area:
    page: Any = None
    box = given
    if isinstance(given, Area):
        box, page = given
    elif isinstance(given, str) and ":" in given:
        before, box = given.split(":", 1)
        page = int(before) if before.strip().isdecimal() else before
    elif isinstance(given, tuple | list) and len(given) == 2:
        page, box = given
    edges = _numbers(box) or []
    is_box = len(edges) == 4 and edges[0] < edges[2] and edges[1] < edges[3]
    if not is_box or not (page is None or (isinstance(page, Integral) and int(page) >= 1)):
        raise UsageError(
            f"the area {given!r} is no box. Give left, top, right and bottom, measured from the page's top left, "
            "as in 40,120,560,400, or 2:40,120,560,400 for page 2 alone."
        )
    return Area((edges[0], edges[1], edges[2], edges[3]), None if page is None else int(page))


def _numbers(given: Any) -> list[float] | None:
    """None unless all are finite numbers. Text may be pasted from a result, with its brackets."""
    try:
        parts = given.strip("[](), ").split(",") if isinstance(given, str) else given
        numbers = [float(part) for part in parts]
    except (TypeError, ValueError):
        return None
    return numbers if all(map(math.isfinite, numbers)) else None
