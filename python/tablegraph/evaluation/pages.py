"""Whether tables were found on their pages.

Boxes are compared by the letters inside them, so that margins and frames do not count.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.evaluation.scoring import DECIMALS, WORST_KEPT
from tablegraph_data.geometry import Flags
from tablegraph_data.table import Box, Image, PageExample

# Of the letters in either of two boxes, the share that must be in both.
FOUND_OVERLAP = 0.5
CLEAN_OVERLAP = 0.97  # no lost row, and no swallowed letterhead
MIN_JUDGED_SHARE = 0.2  # a predicted table with fewer of its letters outside the tolerated boxes is ignored

# What counts as a letter. This is kept apart from extraction's own letters, so that scores do not move with the code.
_PAPER_WINDOWS = 60  # along the page's longer side, each of which gives the paper's shade
_MAX_PAPER_WINDOW = 255  # pixels; OpenCV's median takes no more
_INK_CONTRAST = 50  # grey levels
_LETTER_WIDTHS, _LETTER_HEIGHTS = (0.0015, 0.08), (0.003, 0.03)  # as shares of the longer side

Points = NDArray[np.float64]  # [point, 2]


class PageCounts(NamedTuple):
    """Numbers of tables."""

    true: int
    predicted: int
    found: int
    clean: int

    @property
    def mistakes(self) -> int:
        """The true tables and the predicted ones that have no clean partner."""
        return self.true + self.predicted - 2 * self.clean


def letter_centres(image: Image) -> Points:
    """The centres of the blobs that have a letter's size, dark on light or light on dark."""
    side = max(image.shape)
    paper = cv2.medianBlur(image, min(side // _PAPER_WINDOWS | 1, _MAX_PAPER_WINDOW))
    is_ink = cv2.absdiff(image, paper) > _INK_CONTRAST
    _, _, stats, centres = cv2.connectedComponentsWithStats(is_ink.view(np.uint8))
    sizes = stats[1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]] / side
    smallest, largest = zip(_LETTER_WIDTHS, _LETTER_HEIGHTS, strict=True)
    return np.asarray(centres[1:][((sizes > smallest) & (sizes < largest)).all(axis=1)], np.float64)


def count_tables(page: PageExample, boxes: Sequence[Box]) -> PageCounts:
    """How well `boxes` match the page's tables."""
    letters = letter_centres(page.image)
    true = _inside(letters, [table.box for table in page.tables if table.box])
    is_judged = true.any(axis=0) | ~_inside(letters, page.tolerated).any(axis=0)
    predicted = [
        own & is_judged for own in _inside(letters, boxes) if (own & is_judged).sum() >= MIN_JUDGED_SHARE * own.sum()
    ]
    best = np.zeros(len(true))
    for own in predicted:
        best = np.maximum(best, (true & own).sum(axis=1) / (true | own).sum(axis=1).clip(1))
    return PageCounts(len(true), len(predicted), int((best > FOUND_OVERLAP).sum()), int((best > CLEAN_OVERLAP).sum()))


@dataclass(frozen=True)
class PageOutcome:
    """A scored page, as the report shows it."""

    page: PageExample
    boxes: Sequence[Box]  # as predicted
    counts: PageCounts


class PageScoreboard:
    """Scores pages one at a time, keeping only their counts and the worst few."""

    def __init__(self) -> None:
        self.counts: list[PageCounts] = []
        self.worst: list[PageOutcome] = []  # imperfect pages, the worst first

    def add(self, page: PageExample, boxes: Sequence[Box]) -> None:
        """Scores the boxes of the tables that were extracted from a page."""
        self.counts.append(counts := count_tables(page, boxes))
        if counts.mistakes:
            insort(self.worst, PageOutcome(page, boxes, counts), key=lambda outcome: -outcome.counts.mistakes)
            del self.worst[WORST_KEPT:]

    def summary(self) -> dict[str, float]:
        """F1 pooled over the tables of all pages. It is 1 where there is no table and none was predicted."""
        true, predicted, found, clean = np.array(self.counts).reshape(-1, 4).sum(axis=0).tolist()
        return {
            "pages": len(self.counts),
            "true_tables": true,
            "predicted_tables": predicted,
            "found_f1": round(2 * found / (true + predicted), DECIMALS) if true + predicted else 1.0,
            "clean_f1": round(2 * clean / (true + predicted), DECIMALS) if true + predicted else 1.0,
        }


def _inside(points: Points, boxes: Sequence[Box]) -> Flags:
    """[box, point]"""
    corners = np.array(boxes, np.float64).reshape(-1, 1, 2, 2)
    return np.asarray(((corners[:, :, 0] <= points) & (points <= corners[:, :, 1])).all(axis=2))
