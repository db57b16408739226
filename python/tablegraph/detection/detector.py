"""What the pipeline asks of a table detector."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from tablegraph.preprocess.view import View
    from tablegraph_data.table import Box


@dataclass(frozen=True)
class Region:
    """Where one table is, as x0, y0, x1, y1 in the pixels of the image that was searched."""

    box: Box  # it is cropped to this, so it should take in the table's outer rules
    confidence: float = 1.0  # that this is a table
    caption: Box | None = None
    notes: Box | None = None
    is_sideways: bool = False  # its lines seem to run up or down the image; the pipeline checks


class Detector(Protocol):
    """A stage that finds tables. Give your own as `Extractor(detector=...)`."""

    def detect(self, page: View) -> list[Region]:
        """The tables in `page.image`, which is grey and upright, in reading order."""
