"""Gives each word of a corrected table the cell that now has its text.

The cells' text says where words belong, and the old boxes say which of several equal words is meant.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import median

from rapidfuzz.fuzz import partial_ratio

from tablegraph_data.cell_words import covering_boxes
from tablegraph_data.checks.grid import is_result
from tablegraph_data.joined_tables import with_pages_stacked
from tablegraph_data.table import Box, Table, Word

MIN_SIMILARITY = 60  # of 100, between a misread word and its corrected text
TAKEN = "\0"  # stands in a cell's text for a word that is accounted for
_FAR = 1e6


def letters_of(text: str) -> str:
    """Spaces and dot leaders depend on how words were joined."""
    return "".join(text.split()).replace(".", "").replace("…", "").replace("·", "")


def relink(table: Table, differing: set[int]) -> list[int | None]:
    """Links the words anew, in place, and returns the cell in which each was before the correction.

    `differing` are the cells whose text is not that of their words. Where a word's link was edited instead of the text,
    the text follows it.
    """
    stacked = with_pages_stacked(table)
    relinker = _Relinker(stacked, differing)
    relinker.relink()
    for word, linked in zip(table.words, stacked.words, strict=True):
        word.cell = linked.cell
    for cell, rewritten in zip(table.cells, stacked.cells, strict=True):
        cell.text = rewritten.text
    return relinker.homes


def _regions(table: Table) -> list[Box]:
    """Where each cell lies now. A widened cell's box is too small and a new cell has none, so lines fill in."""
    extents: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    lines = [((cell.col, cell.colspan), (cell.row, cell.rowspan)) for cell in table.cells]
    for cell, axes in zip(table.cells, lines, strict=True):
        for axis, (start, span) in enumerate(axes):
            if cell.box and span == 1:
                extents[axis, start].append((cell.box[axis], cell.box[axis + 2]))
    bands = {line: tuple(map(median, zip(*edges, strict=True))) for line, edges in extents.items()}
    regions = []
    for cell, axes in zip(table.cells, lines, strict=True):
        limits = []
        for axis, (start, span) in enumerate(axes):
            edges = list(cell.box[axis::2]) if cell.box else []
            if span > 1 or not edges:
                edges += [*bands.get((axis, start), ()), *bands.get((axis, start + span - 1), ())]
            limits.append((min(edges, default=-_FAR), max(edges, default=_FAR)))
        regions.append((limits[0][0], limits[1][0], limits[0][1], limits[1][1]))
    return regions


def _gaps(word: Word, region: Box) -> tuple[float, float]:
    x0, y0, x1, y1 = word.box
    return max(region[0] - x1, x0 - region[2], 0), max(region[1] - y1, y0 - region[3], 0)


class _Relinker:
    """Gives out the cells' text to the words, from the surest evidence to the weakest."""

    def __init__(self, table: Table, differing: set[int]) -> None:
        self.table, self.is_result = table, is_result(table)
        self.regions = _regions(table)
        # New cells have no box, and get their words by text alone.
        known = [region if cell.box else None for cell, region in zip(table.cells, self.regions, strict=True)]
        self.covering = covering_boxes(table.words, known)
        self.renumbered = self._were_cells_renumbered()
        self.pending = [
            number
            for number, word in enumerate(table.words)
            if word.cell is None or word.cell in differing or (self.renumbered and word.cell != self.covering[number])
        ]
        self.homes = self.covering if self.renumbered else [word.cell for word in table.words]
        self.letters = [letters_of(word.text) for word in table.words]
        self.unread = {number: letters_of(cell.text) for number, cell in enumerate(table.cells)}
        self.retyped: set[int] = set()  # cells whose unread text is a correction of a word in them
        self.stale_text: set[int] = set()
        self.pending_in: Counter[int | None] = Counter()
        self.pending_letters: set[str] = set()

    def _were_cells_renumbered(self) -> bool:
        """Then some index names a cell that holds none of its words. One word linked to an empty cell is no proof."""
        cells, links = self.table.cells, [word.cell for word in self.table.words]
        linked = {link for link in links if link is not None}
        confirmed = {link for link, covering in zip(links, self.covering, strict=True) if link == covering}
        last = max(linked)
        return not 0 <= min(linked) <= last < len(cells) or any(
            (cells[link].box or self.is_result) and (cells[link].text or link == last) for link in linked - confirmed
        )

    def relink(self) -> None:
        words, doubtful = self.table.words, list(self.pending)
        for number in sorted(set(range(len(words))).difference(doubtful)):
            self._take(number, words[number].cell)
        self.pending.sort(key=lambda number: -len(self.letters[number]))  # "1" must not take a part of "12"
        for step in (self._stays, self._was_relinked, self._moved_whole, self._was_retyped, self._moved_retyped):
            while self._apply(step):  # a word that moves makes room for the next
                pass
        for number in self.pending:
            home = self.homes[number]
            was_emptied = self.is_result and home is not None and not self.table.cells[home].text.strip()
            words[number].cell = None if was_emptied and self.letters[number] else home
        self._keep_equal_words_in_order(doubtful)
        for cell in self.stale_text:
            self.table.cells[cell].text = " ".join(word.text for word in words if word.cell == cell)

    def _apply(self, step: Callable[[int], bool]) -> bool:
        """Whether the step placed any pending word."""
        before = len(self.pending)
        self.unread = {cell: text for cell, text in self.unread.items() if text.strip(TAKEN)}
        self.pending_in = Counter(self.homes[number] for number in self.pending)
        self.pending_letters = {self.letters[number] for number in self.pending}
        self.pending = [number for number in self.pending if not step(number)]
        return len(self.pending) < before

    def _take(self, number: int, cell: int | None) -> bool:
        if cell is None:
            return False
        self.table.words[number].cell = cell
        if cell in self.unread and self.letters[number]:
            self.unread[cell] = self.unread[cell].replace(self.letters[number], TAKEN, 1)
        return True

    def _is_unread_in(self, number: int, cell: int | None) -> bool:
        return cell is not None and self.letters[number] != "" and self.letters[number] in self.unread.get(cell, "")

    def _stays(self, number: int) -> bool:
        return self._is_unread_in(number, self.homes[number]) and self._take(number, self.homes[number])

    def _was_relinked(self, number: int) -> bool:
        """The person changed the word's `cell` and left the text: the word lies clear of the cell it names."""
        word, former = self.table.words[number], self.covering[number]
        if self.renumbered or former is None or not self._is_unread_in(number, former):
            return False
        named = word.cell
        if named is None or not any(_gaps(word, self.regions[named])):
            return False
        self._take(number, former)
        self.stale_text.update((former, named))
        word.cell = named
        return True

    def _moved_whole(self, number: int) -> bool:
        letters, home, cells = self.letters[number], self.homes[number], self.table.cells
        may_be_retyped = False
        if home is not None and home in self.unread and self.pending_in[home] == 1:
            if self.pending_letters.isdisjoint(map(letters_of, cells[home].text.split())):
                return False  # no other word explains its cell's new text
            may_be_retyped = True

        def awaits_the_word(cell: int) -> bool:
            if not self._is_unread_in(number, cell) or (may_be_retyped and self.pending_in[cell]):
                return False
            return letters in (*self.unread[cell].split(TAKEN), *map(letters_of, cells[cell].text.split()))

        return self._take_nearest(number, awaits_the_word)

    def _was_retyped(self, number: int) -> bool:
        home = self.homes[number]
        if home is None or home not in self.unread:
            return False
        self.retyped.add(home)
        return self._take(number, home)

    def _moved_retyped(self, number: int) -> bool:
        def is_similar(cell: int) -> bool:
            return cell not in self.retyped and partial_ratio(self.letters[number], self.unread[cell]) >= MIN_SIMILARITY

        return self._take_nearest(number, is_similar)

    def _take_nearest(self, number: int, fits: Callable[[int], bool]) -> bool:
        word = self.table.words[number]
        gaps = {cell: _gaps(word, self.regions[cell]) for cell in self.unread if fits(cell)}
        near = [cell for cell in gaps if self._is_within_reach(number, cell, gaps[cell])]
        return self._take(number, min(near, key=lambda cell: math.hypot(*gaps[cell]), default=None))

    def _is_within_reach(self, number: int, cell: int, gaps: tuple[float, float]) -> bool:
        """Words move next door. Equal text further off is a coincidence."""
        home, (_, top, _, bottom) = self.homes[number], self.table.words[number].box
        if home is None or max(gaps) == 0 or self.table.cells[cell].box is None:
            return min(gaps) <= bottom - top
        one, other = self.table.cells[home], self.table.cells[cell]
        rows_touch = one.row <= other.row + other.rowspan and other.row <= one.row + one.rowspan
        return rows_touch and one.col <= other.col + other.colspan and other.col <= one.col + one.colspan

    def _keep_equal_words_in_order(self, numbers: list[int]) -> None:
        """Splitting "$ 10 $ 20" gives the left "$" to the left cell."""
        groups: dict[tuple[str, int | None], list[Word]] = defaultdict(list)
        for number in numbers:
            if self.table.words[number].cell is not None and self.covering[number] is not None:
                groups[self.letters[number], self.covering[number]].append(self.table.words[number])
        cells = self.table.cells
        for words in groups.values():
            places = sorted((cells[w.cell].row, cells[w.cell].col, w.cell) for w in words if w.cell is not None)
            axis = 0 if places[0][0] == places[-1][0] else 1
            for word, (_, _, cell) in zip(sorted(words, key=lambda word: word.box[axis]), places, strict=True):
                word.cell = cell
