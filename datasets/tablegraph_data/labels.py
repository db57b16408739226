"""The one file format for results and labels."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tablegraph_data.table import LABEL_VERSION, Box, Cell, Table, Word

BOX_DECIMALS = 2
CONFIDENCE_DECIMALS = 4

_encode = json.JSONEncoder(ensure_ascii=False).encode


def read_labels(path: str | Path) -> list[Table]:
    """The tables of a label or result file, as written. Raises InputError where it breaks the format."""
    # Imported here because writing results should not pay for loading the validator.
    from tablegraph_data.label_schema import read_label_file

    return read_label_file(Path(path)).tables()


def tables_to_json(tables: Iterable[Table], tolerated: Iterable[Box] = (), *, rounded: bool = True) -> str:
    """One cell or word a line, so that the file is easy to correct in an editor."""
    entries = [_table_json(table, rounded) for table in tables]
    boxes = [_box(box, rounded) for box in tolerated]
    more = f', "tolerated": {_encode(boxes)}' if boxes else ""
    return f'{{"version": {LABEL_VERSION}, "tables": [{", ".join(entries)}]{more}}}\n'


def _table_json(table: Table, rounded: bool) -> str:
    members = [f'"page": {int(table.page)}']
    if table.box is not None:
        members.append(f'"box": {_encode(_box(table.box, rounded))}')
    if table.confidence is not None:
        members.append(f'"confidence": {_confidence(table.confidence, rounded)}')
    for key, text, box in (("caption", table.caption, table.caption_box), ("notes", table.notes, table.notes_box)):
        if text is not None or table.confidence is not None:  # a result has every key
            members.append(f'"{key}": {_encode(text)}')
        if box is not None:
            members.append(f'"{key}_box": {_encode(_box(box, rounded))}')
    if table.cells or table.words or table.box is None:
        members.append(f'"cells": {_lines([_cell_entry(cell, rounded) for cell in table.cells])}')
        members.append(f'"words": {_lines([_word_entry(word, rounded) for word in table.words])}')
    return "{\n  " + ",\n  ".join(members) + "\n}"


def _lines(entries: list[dict[str, Any]]) -> str:
    return "[\n    " + ",\n    ".join(map(_encode, entries)) + "\n  ]" if entries else "[]"


def _box(box: Box, rounded: bool) -> list[float]:
    return [round(float(edge), BOX_DECIMALS) if rounded else float(edge) for edge in box]


def _confidence(confidence: float, rounded: bool) -> float:
    return round(float(confidence), CONFIDENCE_DECIMALS) if rounded else float(confidence)


def _cell_entry(cell: Cell, rounded: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "row": int(cell.row),
        "col": int(cell.col),
        "rowspan": int(cell.rowspan),
        "colspan": int(cell.colspan),
        "text": cell.text,
    }
    if cell.header is not None:
        entry["header"] = bool(cell.header)
    if cell.box is not None:
        entry["box"] = _box(cell.box, rounded)
    if cell.confidence is not None:
        entry["confidence"] = _confidence(cell.confidence, rounded)
    if cell.page is not None:
        entry["page"] = int(cell.page)
    return entry


def _word_entry(word: Word, rounded: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"text": word.text, "box": _box(word.box, rounded)}
    entry["cell"] = None if word.cell is None else int(word.cell)
    if word.confidence != 1:
        entry["confidence"] = _confidence(word.confidence, rounded)
    if word.page is not None:
        entry["page"] = int(word.page)
    return entry
