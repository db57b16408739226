"""Reads the words of a table or a page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from tablegraph.ocr.columns import settle_columns
from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.orientation import looks_upright, reads_better_turned, sample_phrases
from tablegraph.ocr.recogniser import Recogniser
from tablegraph.ocr.scripts import prefer_common_script
from tablegraph.ocr.transcript import Transcript
from tablegraph.ocr.words import Reading
from tablegraph_data.table import Image, Table, Word


class WordReader:
    """Finds and reads words in upright grey images. The recogniser is loaded when first needed."""

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._threads)

    def read(self, image: Image) -> list[Word]:
        """Single words with tight ink boxes, text and confidence, in no particular order."""
        return Transcript(find_ink(image), self._recogniser).words()

    def read_table(self, image: Image, predict: Callable[[Image, list[Word]], Table]) -> Table:
        """The table that `predict` makes of the words, once its first answer has been used to correct them."""
        transcript = Transcript(find_ink(image), self._recogniser)
        first_words = transcript.words()
        table = predict(image, first_words)
        cells = _readings_by_cell(table, transcript)
        for readings in cells.values():
            for reading in readings:
                transcript.look_again(reading)
        if min(table.shape) >= 3:
            for line in _rows_and_columns(table, cells):
                transcript.drop_if_dirt(line)
        transcript.accept_dots([cell.box for index, cell in enumerate(table.cells) if cell.box and index not in cells])
        columns = defaultdict(list)
        for index, readings in cells.items():
            cell = table.cells[index]
            # A heading is no member of the column below it, and is judged alone.
            columns[(cell.col, cell.colspan, index if cell.header else None)].append(readings)
        prefer_common_script(transcript.readings)
        settle_columns(list(columns.values()))
        words = transcript.words()
        return predict(image, words) if _differ(first_words, words) else table

    def is_upside_down(self, image: Image) -> bool:
        """True only if a sample of the text reads clearly better when turned."""
        phrases = sample_phrases(image)
        return not looks_upright(phrases) and reads_better_turned(phrases, self._recogniser)


def _differ(first: list[Word], second: list[Word]) -> bool:
    return len(first) != len(second) or any(
        before.text != after.text or abs(before.confidence - after.confidence) > 0.05
        for before, after in zip(first, second, strict=True)
    )


def _rows_and_columns(table: Table, cells: dict[int, list[Reading]]) -> list[list[Reading]]:
    lines: dict[tuple[str, int], list[Reading]] = defaultdict(list)
    for index, readings in cells.items():
        lines["row", table.cells[index].row] += readings
        lines["column", table.cells[index].col] += readings
    return list(lines.values())


def _readings_by_cell(table: Table, transcript: Transcript) -> dict[int, list[Reading]]:
    by_box = {transcript.box_of(reading.phrase): reading for reading in transcript.readings}
    cells = defaultdict(list)
    for word in table.words:
        if word.cell is not None and word.box in by_box:
            cells[word.cell].append(by_box[word.box])
    return cells
