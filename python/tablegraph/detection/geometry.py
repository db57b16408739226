"""All that the finder knows of a page: its phrases and the look of their letters, its rules, frames and drawings."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import squash
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import centres, heights, padded, widths

Floats = NDArray[np.float32]

LETTER_TRAITS = 16
_SPACE = 0.33  # letter heights; a wider gap between two letters parts words
_LEADER_REACH = 4  # letter heights beside a phrase in which dots are counted


@dataclass
class PageGeometry:
    """Boxes are in letter heights, and phrases are sorted from the top down."""

    size: Floats  # width and height
    phrases: Floats
    traits: Floats  # [phrase, LETTER_TRAITS]
    rules_across: Floats
    rules_down: Floats
    frames: Floats
    drawings: Floats

    @classmethod
    def of(cls, components: Components) -> PageGeometry:
        """The geometry of the page that `components` were found on."""
        order = np.argsort(centres(components.phrases)[:, 1], kind="stable")
        size = np.array([components.width, components.height])
        drawn = components.rules_across, components.rules_down, components.frames, components.drawings
        size, phrases, *shapes = (
            (values / components.unit).astype(np.float32) for values in (size, components.phrases[order], *drawn)
        )
        return cls(size, phrases, _letter_traits(components)[order], *shapes)


def _letter_traits(components: Components) -> Floats:
    """What tells figures from prose and headings from the body, without reading: figures stand evenly."""
    owner, unit = components.phrase_of_letter, components.unit
    if not len(components.phrases):
        return np.zeros((0, LETTER_TRAITS), np.float32)
    order = np.lexsort((components.letters[:, 0], owner))[(owner < 0).sum() :]
    owner, letters, phrases = owner[order], components.letters[order] / unit, components.phrases / unit
    counts = np.bincount(owner)

    def mean(values: NDArray) -> NDArray:
        return np.bincount(owner, values) / counts

    def spread(values: NDArray) -> NDArray:
        return mean(np.abs(values - mean(values)[owner]))

    gaps = np.append(0, (letters[1:, 0] - letters[:-1, 2]) * (owner[1:] == owner[:-1])).clip(0)
    filled, strength, ground = map(mean, components.letter_tones()[:, order])
    traits = [
        squash(counts, 6),
        squash(mean(heights(letters)) - 1, 0.3),
        squash(mean(widths(letters) / heights(letters)), 1),
        *(squash(spread(values), 0.1) for values in (letters[:, 1], letters[:, 3], widths(letters))),
        squash(np.maximum.reduceat(gaps, np.cumsum(counts) - counts), 0.5),
        squash(counts * mean(gaps > _SPACE), 2),
        filled,
        squash(filled - np.median(filled), 0.1),
        squash(strength - np.median(strength), 0.2),
        squash(ground - np.median(ground), 0.1),
        ground,
        *_mark_counts(components.marks / unit, phrases),
    ]
    return np.stack(traits, axis=1, dtype=np.float32)


def _mark_counts(marks: NDArray, phrases: NDArray) -> list[NDArray]:
    """Of dots and dashes in each phrase, and on its line to the left and to the right, where they may be leaders."""
    inside = padded(phrases, 0, 0.1)
    beside = [inside[:, [0, 1, 0, 3]] - [_LEADER_REACH, 0, 0, 0], inside[:, [2, 1, 2, 3]] + [0, 0, _LEADER_REACH, 0]]
    width, height = (2 * phrases[:, 2:].max(axis=0)).astype(int) + 2 * _LEADER_REACH + 2  # in half letter heights
    grid = np.zeros((height, width), np.uint8)
    x, y = np.minimum(2 * centres(marks), [width - 1, height - 1]).astype(int).T
    grid[y, x] = 1
    sums, counts = cv2.integral(grid), []
    for boxes in (inside, *beside):
        left, top, right, bottom = ((2 * boxes).clip(0).astype(int) + [0, 0, 1, 1]).T
        counts.append(squash(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left], 2))
    return counts
