"""How well strips are read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from tablegraph.arrays import Arrays
from tablegraph.ocr.alphabet import BASES, BLANK
from tablegraph.training.task import Validation


def validate(strips: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
    """The shares of lines and of figures that are exactly right, and of characters that are wrong."""
    pairs = [pair for strip, output in zip(strips, outputs, strict=True) for pair in _lines(strip, output)]
    figures = [
        (truth, read) for truth, read in pairs if 2 * sum(BASES[base].isdigit() for base, _ in truth) > len(truth)
    ]
    edits = sum(Levenshtein.distance(truth, read) for truth, read in pairs)
    return Validation(
        {
            "exact": sum(truth == read for truth, read in pairs) / max(len(pairs), 1),
            "figures_exact": sum(truth == read for truth, read in figures) / max(len(figures), 1),
            "character_errors": edits / max(sum(len(truth) for truth, _ in pairs), 1),
        }
    )


def _lines(strip: Arrays, output: Arrays) -> Iterator[tuple[list[tuple[int, int]], list[tuple[int, int]]]]:
    """The true and the read labels of each line."""
    for number in range(1, strip["line"].max() + 1):
        frames = np.flatnonzero(strip["line"] == number)
        bases, marks = (output[name][frames].argmax(axis=1) for name in ("bases", "marks"))
        starts = (bases != BLANK) & (np.diff(bases, prepend=BLANK) != 0)
        read = list(zip(bases[starts].tolist(), marks[starts].tolist(), strict=True))
        truth = [(base, mark) for base, mark, line in strip["labels"].tolist() if line == number]
        if any(mark < 0 for _, mark in truth):
            truth, read = ([(base, 0) for base, _ in labels] for labels in (truth, read))
        yield truth, read
