"""Real tables' content, cut to size and levelled to our conventions."""

from __future__ import annotations

import gzip
import zlib
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from tablegraph_data.errors import InputError
from tablegraph_data.generator.content import MOST_ROWS, word_budget
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, Entry

_MOST_WORDS = 40  # a cell
_MOST_CHARACTERS = 32  # a word
_MOST_HEADER_ROWS = 5
_ATTEMPTS = 50


class _CorpusCell(BaseModel):
    row: int = Field(ge=0)
    col: int = Field(ge=0)
    rowspan: int = Field(1, ge=1)
    colspan: int = Field(1, ge=1)
    text: str = ""
    header: bool | None = None


class _CorpusTable(BaseModel):
    cells: list[_CorpusCell]


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.name.lower().endswith((".jsonl", ".jsonl.gz")))
    if not files:
        raise InputError(f"generator.corpus: found no .jsonl or .jsonl.gz file at {path}. Check the path.")
    return files


def _read_lines(path: Path) -> list[tuple[int, bytes]]:
    """Numbered lines, each kept compressed and parsed only when it is drawn."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            lines = [(number, zlib.compress(line, 1)) for number, line in enumerate(file, 1) if line.strip()]
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"generator.corpus: cannot read {path} ({error}). Replace it, or leave it out.") from error
    if not lines:
        raise InputError(f"generator.corpus: {path} is empty. Leave it out.")
    return lines


class Corpus:
    def __init__(self, paths: list[Path]) -> None:
        self.lines = {file: _read_lines(file) for path in paths for file in _files(path)}
        # A small file adds variety beyond its size.
        self.weights = {file: len(lines) ** 0.5 for file, lines in self.lines.items()}
        for file, lines in self.lines.items():
            _parse(file, *lines[0])

    def draft(self, dice: Dice) -> Draft:
        for _ in range(_ATTEMPTS):
            file = dice.weighted(self.weights)
            draft = _window(dice, _parse(file, *dice.pick(self.lines[file])))
            if draft is not None:
                return draft
        raise InputError(f"generator.corpus: {_ATTEMPTS} tables in a row had no text or overlapping cells. Mend them.")


def _parse(file: Path, number: int, packed: bytes) -> list[_CorpusCell]:
    try:
        return _CorpusTable.model_validate_json(zlib.decompress(packed).removeprefix(b"\xef\xbb\xbf")).cells
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{file}, line {number}: {'.'.join(map(str, problem['loc'])) or 'the table'}: {problem['msg']}.\n"
            'Each line must be one table, as {"cells": [{"row": 0, "col": 0, "text": "..."}]}.'
        ) from error


def _header_rows(cells: list[_CorpusCell]) -> int:
    if any(cell.header is not None for cell in cells):
        return min((cell.row for cell in cells if not cell.header), default=1)
    return max(1, min((cell.row for cell in cells if cell.col == 0), default=1))  # unmarked: down to the first stub


def _window(dice: Dice, cells: list[_CorpusCell]) -> Draft | None:
    """The header and a run of rows, in the first columns; None where that is no valid table."""
    cells = [cell for cell in cells if cell.text.strip()]
    head = _header_rows(cells)
    if not cells or head > _MOST_HEADER_ROWS:
        return None
    budget = word_budget(dice) + 10
    cols = min(max(cell.col for cell in cells) + 1, 20 if budget > 180 else dice.between(5, 11))
    by_row: dict[int, list[_CorpusCell]] = {}
    for cell in cells:
        if cell.col < cols:
            by_row.setdefault(cell.row, []).append(cell)
    heads, body = sorted(row for row in by_row if row < head), sorted(row for row in by_row if row >= head)
    if all(cell.header is None for cell in cells):
        heads = _without_lost_spans(heads, by_row, cols)
    kept = list(heads)
    for row in body[dice.between(0, max(0, len(body) - 6)) if dice.chance(0.5) else 0 :]:
        if len(kept) >= MOST_ROWS or (budget <= 0 and len(kept) > len(heads) + 1):
            break
        kept.append(row)
        budget -= sum(cell.text.count(" ") + 1 for cell in by_row[row])

    draft = Draft(cols, rows=len(kept), header_rows=len(heads))
    for index, row in enumerate(kept):
        for cell in by_row[row]:
            end = min(row + cell.rowspan, head) if row < head else row + cell.rowspan
            rowspan = 1 if cell.rowspan == 1 else sum(row <= other < end for other in kept)
            text = " ".join(word[:_MOST_CHARACTERS] for word in cell.text.split()[:_MOST_WORDS])
            draft.entries.append(Entry(index, cell.col, text, rowspan, min(cell.colspan, cols - cell.col)))
    if not kept or len(draft.taken_slots(draft.rows)) < sum(e.rowspan * e.colspan for e in draft.entries):
        return None
    _mark_rows(dice, draft)
    return draft


def _without_lost_spans(heads: list[int], by_row: dict[int, list[_CorpusCell]], cols: int) -> list[int]:
    """In an unmarked header a lone head spans the value columns; any other row with gaps is left out."""
    kept = []
    for row in heads:
        values = [cell for cell in by_row[row] if cell.col > 0]
        if len(values) == 1:
            values[0].col, values[0].colspan = 1, cols - 1
        if sum(cell.colspan for cell in values) >= cols - 1:
            kept.append(row)
    return kept


def _mark_rows(dice: Dice, draft: Draft) -> None:
    """Find the unit row, sections, totals and groups, and indent what stands under a section."""
    rows: list[list[Entry]] = [[] for _ in range(draft.rows)]
    for entry in draft.entries:
        rows[entry.row].append(entry)
    if draft.header_rows > 1:
        first, *others = rows[draft.header_rows - 1]
        draft.has_unit_row = not others and first.colspan > 1 and first.text.startswith("(")
    indents, inside, spanned_until = dice.chance(0.7), False, 0
    for row in range(draft.header_rows, draft.rows):
        first = rows[row][0]
        if first.col == 0 and first.rowspan > 1:
            draft.group_starts |= {row, row + first.rowspan}
        elif first.col == 0 and len(rows[row]) == 1 and draft.cols > 1 and row >= spanned_until:
            draft.sections.add(row)
            draft.group_starts.add(row)
            first.colspan, inside = 1, indents
        elif first.col == 0:
            first.indent = int(inside)
            if first.text.lower().startswith("total"):
                draft.totals.add(row)
                inside = False
        spanned_until = max(spanned_until, *(row + entry.rowspan for entry in rows[row]))
