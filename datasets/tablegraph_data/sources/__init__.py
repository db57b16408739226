"""Labelled tables on disk, in any layout, as one sequence that streams."""

from __future__ import annotations

import logging
import random
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from tablegraph_data.cell_words import FindWords, assign_by_overlap, cached_words
from tablegraph_data.checks.boxes import check_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import DataError, Problem, unreadable, unusable
from tablegraph_data.sources.discovery import Findings, discover
from tablegraph_data.sources.part import Unreadable
from tablegraph_data.table import Example

USABILITY_SAMPLE = 41

logger = logging.getLogger(__name__)


class Source:
    """Examples by number, in a fixed order. Holds only an index, and pickles if `find_words` does."""

    def __init__(self, path: Path, findings: Findings, find_words: FindWords | None = None) -> None:
        self.path = path
        self.left_out: list[Problem] = findings.left_out
        self._parts = findings.parts
        self._starts = [0, *accumulate(map(len, self._parts))]
        self._find_words = find_words

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> Example:
        """Raises InputError if the example is unusable."""
        return self.load(number).example

    def examine(self, number: int) -> Loaded:
        """The checked example as it is stored, which may have no words."""
        number = range(len(self))[number]
        part = bisect_right(self._starts, number) - 1
        try:
            return self._parts[part].load(number - self._starts[part])
        except OSError as error:
            raise DataError(unreadable(self.path, error)) from None

    def load(self, number: int) -> Loaded:
        loaded = self.examine(number)
        if not loaded.example.table.words:
            self._add_words(loaded.example)
        return loaded

    def _add_words(self, example: Example) -> None:
        words = cached_words(example.image, self._find_words)
        if words is None:
            remedy = "Add `words` to the label, or open the source with `find_words`."
            raise unusable(example.origin, "words", "words, or an OCR to find them", "cell boxes only", remedy)
        example.table.words = words
        assign_by_overlap(example.table)
        if all(word.cell is None for word in words):
            remedy = "Check that the boxes fit the image and that it is legible, or add `words`."
            raise unusable(example.origin, "cells", "text inside the cell boxes", "none by OCR", remedy)
        if misfits := [problem for problem in check_boxes(example) if not problem.repaired]:
            raise DataError(*misfits)


def open_source(path: str | Path, find_words: FindWords | None = None) -> Source:
    """A folder, a file or a text file of paths. Raises InputError if any of it is missing, or if it is empty."""
    source = Source(Path(path), findings := discover(Path(path)), find_words)
    if findings.missing:
        raise DataError(*findings.missing, *(() if len(source) else findings.left_out))
    unread = [part for part in findings.parts if isinstance(part, Unreadable)]
    if len(unread) == len(source):
        raise DataError(*(problem for part in unread for problem in part.problems))
    if findings.left_out:
        count = len(findings.left_out)
        logger.warning("%s: %d left out; `tablegraph check` lists all. The first:\n%s", path, count, source.left_out[0])
    return source


def require_usable(source: Source) -> None:
    """Raises InputError if most of a sample cannot be used."""
    sample = random.Random(0).sample(range(len(source)), min(len(source), USABILITY_SAMPLE))
    errors: list[DataError] = []
    for tried, number in enumerate(sample, start=1):
        try:
            source.load(number)
        except DataError as error:
            errors.append(error)
        if 2 * (tried - len(errors)) >= len(sample):
            return
    raise InputError(
        f"{source.path} is mostly unusable: {len(errors)} of {len(sample)} sampled tables have errors. "
        f"`tablegraph check` lists them all. One of them:\n{errors[0]}"
    )
