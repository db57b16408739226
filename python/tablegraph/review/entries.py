"""A table on its way between a label file and the browser, with nothing lost.

The browser gets the label format, spelt in the usual way. Other programs' keys travel with their table, cell or word
as JSON text under `others`, where no script can round a number in them.
"""

from __future__ import annotations

import json
from dataclasses import fields
from typing import Any

from tablegraph.links import link_stored_words
from tablegraph.review.pictures import word_height
from tablegraph_data.label_schema import LabelFile, parse_label_file
from tablegraph_data.labels import tables_to_json
from tablegraph_data.table import Cell, Table, Word

Entry = dict[str, Any]

_OWN_KEYS: dict[type, set[str]] = {kind: {field.name for field in fields(kind)} for kind in (Table, Cell, Word)}


def for_browser(table: Table, stored: Entry | None = None, origin: str = "") -> Entry:
    """`stored` is the table as its file has it. A file that was edited by hand gets its words linked afresh."""
    stored_parts = {
        id(part): entry
        for key, parts in (("cells", table.cells), ("words", table.words))
        for part, entry in zip(parts, member(stored or {}, key) or (), strict=False)
    }
    if stored and table.cells:
        link_stored_words(table, origin)
    entry = _entry(table, rounded=stored is None)
    for part, part_entry in zip([*table.cells, *table.words], _parts(entry), strict=True):
        part_entry |= _others(stored_parts.get(id(part), {}), type(part))
    return entry | _others(stored or {}, Table) | {"wordHeight": word_height(table)}


def from_browser(sent: list[Entry], origin: str) -> LabelFile:
    """Validated like any label."""
    return parse_label_file(json.dumps({"tables": sent}).encode(), origin)


def for_file(table: Table, sent: Entry) -> Entry:
    """`sent` is the table as the browser sent it."""
    entry = _entry(table, rounded=False)
    for part, sent_part in zip([entry, *_parts(entry)], [sent, *_parts(sent)], strict=True):
        part |= json.loads(sent_part.get("others", "{}"))
    return entry


def member(entry: Entry, key: str) -> Any:
    """Label files may spell their keys in any letter case."""
    return next((value for name, value in entry.items() if name.lower() == key), None)


def _entry(table: Table, rounded: bool) -> Entry:
    (entry,) = json.loads(tables_to_json([table], rounded=rounded))["tables"]
    return entry


def _parts(entry: Entry) -> list[Entry]:
    return [*entry.get("cells", ()), *entry.get("words", ())]


def _others(stored: Entry, kind: type) -> Entry:
    others = {key: value for key, value in stored.items() if key.lower() not in _OWN_KEYS[kind]}
    return {"others": json.dumps(others)} if others else {}
