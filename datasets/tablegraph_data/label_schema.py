"""Parses and validates the label format."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from tablegraph_data.json_files import load_json, validate
from tablegraph_data.labels import LABEL_VERSION
from tablegraph_data.problems import require_version, unusable
from tablegraph_data.table import Box, Cell, Table, Word

MAX_LINES = 20_000  # rows or columns
Position = Annotated[int, Field(ge=0, lt=MAX_LINES)]
Span = Annotated[int, Field(ge=1, le=MAX_LINES)]
PageNumber = Annotated[int, Field(ge=1, le=1_000_000)]
Text = Annotated[str, Field(max_length=100_000)]


class _Cell(TypedDict):
    row: Position
    col: Position
    rowspan: NotRequired[Span]
    colspan: NotRequired[Span]
    text: NotRequired[Text]
    header: NotRequired[bool]
    box: NotRequired[Box]
    confidence: NotRequired[float]
    page: NotRequired[PageNumber]


class _Word(TypedDict):
    box: Box
    text: NotRequired[Text]
    cell: NotRequired[int]
    confidence: NotRequired[float]
    page: NotRequired[PageNumber]


class _Table(TypedDict):
    cells: list[_Cell]
    words: NotRequired[list[_Word]]
    page: NotRequired[PageNumber]
    box: NotRequired[Box]
    caption: NotRequired[Text]
    notes: NotRequired[Text]
    confidence: NotRequired[float]
    caption_box: NotRequired[Box]
    notes_box: NotRequired[Box]


class _File(TypedDict):
    version: NotRequired[Annotated[int, Field(ge=1)]]
    tables: list[Any]


_FILE = TypeAdapter(_File)
_TABLE = TypeAdapter(_Table)


def table_entries(content: bytes, origin: str) -> list[Any]:
    """A label file's tables, not yet validated, so that a bad one does not spoil the others."""
    document = load_json(content, origin)
    if isinstance(document, dict):
        require_version(origin, document.get("version"), LABEL_VERSION)
    if not isinstance(document, dict) or "tables" not in document:
        expected, remedy = 'a label file, {"version": 1, "tables": [...]}', "Correct it; docs/data.md has the format."
        raise unusable(origin, "tables", expected, "other JSON", remedy)
    label_file = validate(_FILE, document, origin)
    require_version(origin, label_file.get("version"), LABEL_VERSION)
    return label_file["tables"]


def parse_table(entry: Any, origin: str) -> Table:
    table = validate(_TABLE, entry, origin)
    _refuse_misspelt_keys([entry], _Table.__annotations__, origin, "table")
    _refuse_misspelt_keys(entry["cells"], _Cell.__annotations__, origin, "cells")
    _refuse_misspelt_keys(entry.get("words", ()), _Word.__annotations__, origin, "words")
    words = [
        Word(word.get("text", ""), word["box"], word.get("cell"), word.get("confidence", 1.0), word.get("page"))
        for word in table.get("words", ())
    ]
    members: dict[str, Any] = {**table, "cells": [Cell(**cell) for cell in table["cells"]], "words": words}
    return Table(**members)


def _refuse_misspelt_keys(entries: Iterable[dict[str, Any]], known: Iterable[str], origin: str, field: str) -> None:
    """Other programs' keys are ignored, but ignoring `col_span` would silently lose a span."""
    for key in sorted(set().union(*entries).difference(known)):
        for meant in difflib.get_close_matches(key, known, n=1, cutoff=0.75):
            is_respelt = "".join(filter(str.isalpha, key)) == meant
            for number, entry in enumerate(entries):
                if key in entry and (is_respelt or meant not in entry):
                    raise unusable(origin, f"{field}[{number}]", f"the key {meant!r}", repr(key), "Correct its name.")
