"""Labelled tables or pages on disk, in any layout, as one sequence that streams."""

from __future__ import annotations

import logging
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import ClassVar, Generic

from tqdm import tqdm

from tablegraph_data.cell_words import FindWords, assign_by_overlap, cached_words
from tablegraph_data.checks.boxes import check_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.loaded import Kind, Loaded
from tablegraph_data.problems import DataError, Problem, unreadable, unusable
from tablegraph_data.sources.discovery import Findings, discover
from tablegraph_data.sources.part import Part, Unreadable
from tablegraph_data.table import Example, PageExample

USABILITY_SAMPLE = 41

logger = logging.getLogger(__name__)


class _Examples(Generic[Kind]):
    """Examples by number, in a fixed order. Holds only an index, and pickles."""

    unit: ClassVar[str]

    def __init__(self, path: Path, parts: list[Part[Kind]], left_out: list[Problem]) -> None:
        self.path, self.left_out = path, left_out
        self._parts: list[Part[Kind]] = parts
        self._starts = [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> Kind:
        """Raises InputError if the example is unusable."""
        return self.load(number).example

    def examine(self, number: int) -> Loaded[Kind]:
        """The checked example as it is stored."""
        number = range(len(self))[number]
        part = bisect_right(self._starts, number) - 1
        try:
            return self._parts[part].load(number - self._starts[part])
        except OSError as error:
            raise DataError(unreadable(self.path, error)) from None

    def load(self, number: int) -> Loaded[Kind]:
        """The example as it is used, with what was repaired in it."""
        return self.examine(number)

    def numbers(self, count: int | None = None) -> Iterable[int]:
        """Those of the first `count` examples, or of all, with a progress bar on a terminal."""
        numbers = range(len(self))[:count]
        return tqdm(numbers, desc=self.path.name, unit=f" {self.unit}", disable=None if numbers else True, leave=False)

    def usable(self, skipped: Counter[str], count: int | None = None) -> Iterator[Loaded[Kind]]:
        """Each example in turn. An unusable one is reported, and counted in `skipped` under its unit."""
        for number in self.numbers(count):
            try:
                yield self.load(number)
            except DataError as error:
                skipped[self.unit] += 1
                logger.warning("skipped: %s", error)

    def require_readable(self) -> None:
        """Raises InputError if none of the examples could even be indexed."""
        unread = [part for part in self._parts if isinstance(part, Unreadable)]
        if unread and len(unread) == len(self):
            raise DataError(*(problem for part in unread for problem in part.problems))


class PageSource(_Examples[PageExample]):
    """Whole pages, for the table finder."""

    unit = "pages"

    def __init__(self, path: Path, findings: Findings) -> None:
        super().__init__(path, findings.pages, findings.left_out)


class Source(_Examples[Example]):
    """Tables with their cells and words, each cut out of its page. `find_words` reads those that have no words."""

    unit = "tables"

    def __init__(self, path: Path, findings: Findings, find_words: FindWords | None = None) -> None:
        super().__init__(path, findings.tables, findings.left_out)
        self._find_words = find_words

    def load(self, number: int) -> Loaded[Example]:
        """With words, which OCR finds if the label has only cell boxes."""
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
    """The tables with cells in a folder, a file or a text file of paths.

    Raises InputError if any of it is missing, or if it has no such table.
    """
    source = Source(Path(path), _find_all(Path(path)), find_words)
    source.require_readable()
    if not len(source):
        remedy = "Such labels train the table finder only (`task: pages`). Add `cells` to train anything else."
        raise unusable(path, "content", "tables with cells", "table boxes at most", remedy)
    return source


def open_pages(path: str | Path) -> PageSource:
    """The labelled pages in a folder, a file or a text file of paths, with every box in its image's pixels.

    Raises InputError if any of it is missing, or if it has no page.
    """
    source = PageSource(Path(path), _find_all(Path(path)))
    source.require_readable()
    if not len(source):
        remedy = "Give images or PDFs with labels beside them, or the shards of `convert --task pages`."
        raise unusable(path, "content", "labelled pages", "only tables that are cut out", remedy)
    return source


def open_tables_and_pages(
    path: Path, find_words: FindWords | None = None, task: str | None = None
) -> tuple[Source, PageSource]:
    """What a path holds for the `task`, "structure" or "pages", or else for both. The other source is empty."""
    if task == "pages":
        return Source(path, Findings()), open_pages(path)
    if task == "structure":
        return open_source(path, find_words), PageSource(path, Findings())
    findings = _find_all(path).without_cropped_pages()
    tables, pages = Source(path, findings, find_words), PageSource(path, findings)
    if not len(pages):
        tables.require_readable()
    return tables, pages


def _find_all(path: Path) -> Findings:
    """What a path holds. Raises InputError if any of it is missing, and warns of files that are left out."""
    findings = discover(path)
    if findings.missing:
        raise DataError(*findings.missing, *(() if findings.tables or findings.pages else findings.left_out))
    if findings.left_out:
        count, first = len(findings.left_out), findings.left_out[0]
        logger.warning("%s: %d left out; `tablegraph check` lists all. The first:\n%s", path, count, first)
    return findings


def require_usable(source: Source | PageSource) -> None:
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
        f"{source.path} is mostly unusable: {len(errors)} of {len(sample)} sampled {source.unit} have errors. "
        f"`tablegraph check` lists them all. One of them:\n{errors[0]}"
    )
