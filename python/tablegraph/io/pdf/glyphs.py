"""The glyphs of a text layer, as arrays."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import Boxes, Flags, centres

Lengths = NDArray[np.float64]
Integers = NDArray[np.int64]

SAME_DIRECTION = 0.98  # as a cosine
# In ems.
LETTER_GAP = 0.23  # columns can be made by moving the pen alone, with no space between them
OTHER_LINE = 0.8


@dataclass
class Glyphs:
    """In the order of the text layer. Places and sizes are in the pixels of the rendered page."""

    texts: NDArray[np.object_]  # a ligature has several characters
    boxes: Boxes  # tight on the ink
    slots: Boxes  # the room that the font gives each
    origins: Lengths  # [glyph, 2], on the baseline
    directions: Lengths  # [glyph, 2], of length 1 along the baseline
    sizes: Lengths  # of the em
    fonts: NDArray[np.object_]  # their names
    owners: Integers  # the handles of the text objects that paint them
    tokens: Integers  # a number that changes wherever the layer has white space

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, chosen: Flags | Integers) -> Glyphs:
        if chosen.dtype == bool and chosen.all():
            return self  # with what has been worked out about it
        return Glyphs(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __add__(self, other: Glyphs) -> Glyphs:
        if not len(other):
            return self
        other = replace(other, tokens=other.tokens + self.tokens.max(initial=0) + 1)
        return Glyphs(*(np.concatenate([getattr(self, f.name), getattr(other, f.name)]) for f in fields(self)))

    def without(self, dropped: Flags) -> Glyphs:
        """The others. A word ends where a glyph was dropped."""
        return replace(self, tokens=self.tokens + np.cumsum(dropped))[~dropped] if dropped.any() else self

    @cached_property
    def spans(self) -> Lengths:
        """[glyph, 2]: where each slot starts and ends, measured along its direction."""
        middles = (centres(self.slots) * self.directions).sum(axis=1)
        halves = ((self.slots[:, 2:] - self.slots[:, :2]) * np.abs(self.directions)).sum(axis=1) / 2
        return np.stack([middles - halves, middles + halves], axis=1)

    @cached_property
    def baselines(self) -> Lengths:
        """Measured at right angles to the direction, growing towards the next line."""
        return self.origins[:, 1] * self.directions[:, 0] - self.origins[:, 0] * self.directions[:, 1]

    @cached_property
    def gaps(self) -> Lengths:
        """From the glyph before, in ems, whichever side of it that is on. Infinite where the direction changes."""
        before = previous(self.spans)
        gaps = np.maximum(self.spans[:, 0] - before[:, 1], before[:, 0] - self.spans[:, 1]) / self._ems
        gaps[(self.directions * previous(self.directions)).sum(axis=1) < SAME_DIRECTION] = np.inf
        gaps[:1] = np.inf
        return gaps

    @cached_property
    def drops(self) -> Lengths:
        """How far each baseline lies below that of the glyph before, in ems."""
        return (self.baselines - previous(self.baselines)) / self._ems

    @cached_property
    def follows_space(self) -> Flags:
        return np.asarray(self.tokens != previous(self.tokens))

    @cached_property
    def _ems(self) -> Lengths:
        return np.maximum(self.sizes, previous(self.sizes))


def quarter_turns(directions: Lengths) -> Integers:
    """The anticlockwise quarter turns, from 0 to 3, after which text in each direction reads from left to right."""
    return np.asarray(np.round(np.arctan2(directions[:, 1], directions[:, 0]) / (np.pi / 2)) % 4, np.int64)


def previous(values: NDArray) -> NDArray:
    """For each item the one before it, and for the first, the last."""
    return np.concatenate([values[-1:], values[:-1]])


def runs(starts: Flags) -> tuple[Integers, Integers]:
    """The first index of each run, and the one after its last. `starts[0]` is true."""
    firsts = np.flatnonzero(starts)
    return firsts, np.append(firsts[1:], len(starts))[: len(firsts)]


def run_hulls(boxes: Boxes, starts: Flags) -> Boxes:
    """One box around each run of boxes."""
    firsts = np.flatnonzero(starts)
    return np.hstack([np.minimum.reduceat(boxes[:, :2], firsts), np.maximum.reduceat(boxes[:, 2:], firsts)])
