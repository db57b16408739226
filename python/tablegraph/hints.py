"""What a user may say about a document, to overrule what would be worked out from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

MIN_CONFIDENCE = 0.5  # a table that is more likely none is left out


class Area(NamedTuple):
    """Where a table is, in the units of result boxes. With no page, it is there on every page."""

    box: tuple[float, float, float, float]
    page: int | None = None


@dataclass(frozen=True)
class Hints:
    """The defaults leave everything to the pipeline."""

    cropped: bool = False  # each page is exactly one table
    areas: tuple[Area, ...] = ()  # the tables are these, and none is searched for
    columns: tuple[float, ...] = ()  # the x of each border between two columns, in the units of result boxes
    ocr: Literal["auto", "always", "never"] = "auto"
    min_confidence: float = MIN_CONFIDENCE  # of the tables to return

    def areas_on(self, page: int) -> list[tuple[float, float, float, float]]:
        """The boxes of the areas on that page."""
        return [area.box for area in self.areas if area.page in (None, page)]
