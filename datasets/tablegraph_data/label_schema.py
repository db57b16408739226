"""Parses and validates the label format."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NotRequired

from pydantic import BeforeValidator, Field, OnErrorOmit, TypeAdapter
from typing_extensions import TypedDict

from tablegraph_data.joined_tables import part_on_page
from tablegraph_data.json_files import load_json, read_label_bytes, validate
from tablegraph_data.problems import require_version, unusable
from tablegraph_data.table import LABEL_VERSION, Box, Cell, Table, Word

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
    cells: NotRequired[list[_Cell]]
    words: NotRequired[list[_Word]]
    page: NotRequired[PageNumber]
    box: NotRequired[Box]
    # Other programs use these names in their own ways, and nothing that is trained depends on them.
    caption: NotRequired[OnErrorOmit[Text]]
    notes: NotRequired[OnErrorOmit[Text]]
    confidence: NotRequired[OnErrorOmit[float]]
    caption_box: NotRequired[Box]
    notes_box: NotRequired[Box]


class _Tolerated(TypedDict):
    box: Box
    page: NotRequired[PageNumber]


def _as_tolerated(entry: Any) -> Any:
    return {"box": entry} if isinstance(entry, list) else entry


class _File(TypedDict):
    version: NotRequired[Annotated[int, Field(ge=1)]]
    tables: list[Any]
    tolerated: NotRequired[list[Annotated[_Tolerated, BeforeValidator(_as_tolerated)]]]
    pages: NotRequired[OnErrorOmit[list[PageNumber]]]  # other programs give a count


_FILE = TypeAdapter(_File)
_TABLE = TypeAdapter(_Table)
_HARMLESS_TO_LOSE = ("caption", "notes")  # so a label may have a "note" of its own


@dataclass(frozen=True)
class LabelFile:
    """A label's content. Each table is validated when it is asked for, so that a bad one does not spoil the others."""

    origin: str
    entries: list[Any]
    tolerated: list[tuple[int, Box]]  # each with its page
    pages: list[int] | None  # those of which it lists every table, if it says
    is_result: bool  # written by extraction, and perhaps corrected since
    _joined: dict[int, Table] = field(default_factory=dict)  # kept, or each of their pages would validate them again

    def origin_of(self, number: int) -> str:
        """How messages name a table."""
        return f"{self.origin}, table {number + 1}" if len(self.entries) > 1 else self.origin

    def table(self, number: int) -> Table:
        """A fresh copy, as it is written. Raises DataError if it breaks the format."""
        return _parse_table(self.entries[number], self.origin_of(number))

    def table_on_page(self, number: int, page: int | None = None) -> Table:
        """Of a joined table, the part on `page`, or else on its first page."""
        table = self._joined.get(number) or self.table(number)
        part = part_on_page(table, page or table.page)
        if part is not table:
            self._joined[number] = table
        return part

    def tables(self) -> list[Table]:
        """Every `table`, so that one bad table raises for all."""
        return [self.table(number) for number in range(len(self.entries))]


def read_label_file(path: Path) -> LabelFile:
    """Raises DataError if it is no label."""
    return parse_label_file(read_label_bytes(path), str(path))


def parse_label_file(content: bytes, origin: str) -> LabelFile:
    """Raises DataError if it is no label."""
    document = load_json(content, origin)
    if isinstance(document, dict):  # before the validation, which a newer format may fail
        require_version(origin, document.get("version"), LABEL_VERSION)
    if not isinstance(document, dict) or "tables" not in document:
        expected, remedy = 'a label file, {"version": 1, "tables": [...]}', "Correct it; docs/data.md has the format."
        raise unusable(origin, "tables", expected, "other JSON", remedy)
    label_file = validate(_FILE, document, origin)
    require_version(origin, label_file.get("version"), LABEL_VERSION)  # it may have been written as "2" or 2.0
    _refuse_misspelt_keys([document], ["tolerated"], origin, "file")
    tolerated = [(entry.get("page", 1), entry["box"]) for entry in label_file.get("tolerated", ())]
    entries = label_file["tables"]
    is_result = "digest" in document or any(isinstance(entry, dict) and "confidence" in entry for entry in entries)
    return LabelFile(origin, entries, tolerated, label_file.get("pages"), is_result)


def _parse_table(entry: Any, origin: str) -> Table:
    table = validate(_TABLE, entry, origin)
    _refuse_misspelt_keys([entry], _Table.__annotations__, origin, "table")
    _refuse_misspelt_keys(entry.get("cells", ()), _Cell.__annotations__, origin, "cells")
    _refuse_misspelt_keys(entry.get("words", ()), _Word.__annotations__, origin, "words")
    if "cells" not in table and "box" not in table:
        raise unusable(origin, "cells", "cells or a box", "neither", "Add them; docs/data.md describes the format.")
    cells = [Cell(**cell) for cell in table.get("cells", ())]
    words = [
        Word(word.get("text", ""), word["box"], word.get("cell"), word.get("confidence", 1.0), word.get("page"))
        for word in table.get("words", ())
    ]
    members: dict[str, Any] = {**table, "cells": cells, "words": words}
    return Table(**members)


def _refuse_misspelt_keys(entries: Iterable[dict[str, Any]], known: Iterable[str], origin: str, place: str) -> None:
    """Other programs' keys are ignored, but ignoring `col_span` would silently lose a span."""
    for key in sorted(set().union(*entries).difference(known)):
        for meant in set(difflib.get_close_matches(key, known, n=1, cutoff=0.75)).difference(_HARMLESS_TO_LOSE):
            is_respelt = "".join(filter(str.isalpha, key)) == meant
            for number, entry in enumerate(entries):
                if key in entry and (is_respelt or meant not in entry):
                    raise unusable(origin, f"{place}[{number}]", f"the key {meant!r}", repr(key), "Correct its name.")
