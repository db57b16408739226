"""Runs the small recogniser, on many lines at once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablegraph.models import Model, model_for
from tablegraph.ocr.alphabet import CHARACTERS, MARKS
from tablegraph.ocr.crops import FEATURE_VERSION, OUTPUTS, Crop, cut_line, frame_places, join_crops
from tablegraph.ocr.decoding import FAINTEST, Option
from tablegraph_data.table import Box, Image

_STRIP_FRAMES = 1000  # at a time, which keeps the activations in the cache
_CAN_CARRY = np.array([[mark in characters for mark in range(len(MARKS))] for characters in CHARACTERS])
_HAS_MARKS = np.array([len(characters) > 1 for characters in CHARACTERS])


class Frames(NamedTuple):
    """What the recogniser sees along one line."""

    options: list[list[Option]]  # for each frame, the likeliest first
    places: NDArray[np.float64]  # of each frame, in the image


class SmallRecogniser:
    def __init__(self, model: Model | str | Path | None, threads: int) -> None:
        self._session = model_for("text", model, threads, [FEATURE_VERSION]).session

    def read(self, image: Image, lines: Sequence[tuple[Box, float, float]]) -> list[Frames]:
        """Each line is the box of its ink, the height of its digits, and how much to widen it."""
        options = (own for crops in _strips(image, lines) for own in self._read_strip(crops))
        return [Frames(own, frame_places(*line)) for own, line in zip(options, lines, strict=True)]

    def _read_strip(self, crops: list[Crop]) -> Iterator[list[list[Option]]]:
        inputs = {name: array[None] for name, array in join_crops(crops).items()}
        (bases,), (marks,) = self._session.run(OUTPUTS, inputs)
        options = _options(bases, marks)
        for start, stop in pairwise(np.cumsum([0, *map(len, crops)])):
            yield options[start:stop]


def _strips(image: Image, lines: Sequence[tuple[Box, float, float]]) -> Iterator[list[Crop]]:
    crops, frames = [], 0
    for line in lines:
        crops.append(cut_line(image, *line))
        frames += len(crops[-1])
        if frames >= _STRIP_FRAMES:
            yield crops
            crops, frames = [], 0
    if crops:
        yield crops


def _options(bases: NDArray[np.float32], marks: NDArray[np.float32]) -> list[list[Option]]:
    """Each frame's likely bases, each with those of the likely marks that it can carry."""
    frame, base = np.divmod(np.flatnonzero(bases > np.float32(math.log(FAINTEST))), bases.shape[1])
    probability, mark = np.exp(bases[frame, base]), np.zeros_like(base)
    marked = np.flatnonzero(_HAS_MARKS[base] & (marks[frame, 0] < -FAINTEST))
    shares = np.exp(marks[frame[marked]].clip(-30)) * _CAN_CARRY[base[marked]]
    joint = shares * (probability[marked] / shares.sum(axis=1))[:, None]
    probability[marked] = joint[:, 0]
    pair, other = np.nonzero(joint[:, 1:] > FAINTEST)
    frame, base = (np.append(values, values[marked[pair]]) for values in (frame, base))
    probability, mark = np.append(probability, joint[pair, other + 1]), np.append(mark, other + 1)
    order = np.argsort(-probability, kind="stable")
    options: list[list[Option]] = [[] for _ in range(len(bases))]
    found = zip(*(values[order].tolist() for values in (frame, base, mark, probability)), strict=True)
    for index, number, carried, chance in found:
        options[index].append((number, CHARACTERS[number][carried], chance))
    return options
