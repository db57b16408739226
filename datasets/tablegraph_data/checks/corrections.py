"""Notices that a result was corrected, makes its words follow its cells, and lists what moved.

People correct a result by editing `cells`. That leaves each word's `cell` stale: deleting one cell shifts every
later index, and moving text leaves its word behind.
"""

from __future__ import annotations

from collections import defaultdict

from tablegraph_data.checks.grid import is_result
from tablegraph_data.checks.relinking import TAKEN, letters_of, relink
from tablegraph_data.problems import Move, Problem
from tablegraph_data.table import Table


def _spells(text: str, words: list[str]) -> bool:
    """Whether the text is these words, in any order."""
    if text == "".join(words):
        return True
    for word in sorted(filter(None, words), key=len, reverse=True):
        if word not in text:
            return False
        text = text.replace(word, TAKEN, 1)
    return not text.strip(TAKEN)


def follow_corrections(table: Table, origin: str) -> tuple[list[Problem], list[Move]]:
    """Links the words anew, in place, where the cells' text no longer is theirs."""
    words_of: dict[int, list[str]] = defaultdict(list)
    for word in table.words:
        if word.cell is not None:
            words_of[word.cell].append(letters_of(word.text))
    linked = {number: "".join(words) for number, words in words_of.items()}
    written = [letters_of(cell.text) for cell in table.cells]
    differing = {number for number, text in enumerate(written) if not _spells(text, words_of.get(number, []))}
    dangling = [number for number in linked if not 0 <= number < len(written)]
    if not (differing or dangling) or not any(written) or not any(linked.values()):
        return [], []
    if dangling and not is_result(table):
        return [], []  # a plain mistake, which the check of the links reports

    if not any(cell.box for cell in table.cells):
        unclaimed = {written[number] for number in differing} - {""}
        displaced = sorted(number for number in differing if written[number] and linked.get(number) in unclaimed)
        remedy = "Cells were added, deleted or edited without the words' `cell`. Correct that, or give cells boxes."
        return [
            Problem(origin, f"cells[{number}].text", f"its words, {linked[number]!r}", repr(written[number]), remedy)
            for number in displaced[:1]
        ], []

    homes = relink(table, differing)
    moves = [
        Move(origin, number, word.text, _place(table, home), _place(table, word.cell))
        for number, (word, home) in enumerate(zip(table.words, homes, strict=True))
        if word.cell != home
    ]
    if not dangling:
        return [], moves
    remedy = "Cells were deleted, so words are matched to the cells' text and boxes. Nothing needs doing if so."
    expected = f"0 to {len(written) - 1} or null"
    return [Problem(origin, "words[].cell", expected, str(max(dangling)), remedy, repaired=True)], moves


def _place(table: Table, cell: int | None) -> str:
    return "no cell" if cell is None else f"row {table.cells[cell].row}, col {table.cells[cell].col}"
