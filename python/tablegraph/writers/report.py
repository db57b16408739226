"""The review page, read-only, in one file that holds its tables and their pictures."""

from __future__ import annotations

import json
import shutil
from dataclasses import dataclass, replace
from html import escape
from typing import IO, Any

from tablegraph.review.page import page_html, unsure_count
from tablegraph.review.pictures import table_picture, word_height
from tablegraph_data.labels import tables_to_json
from tablegraph_data.table import Image, Table


@dataclass
class Section:
    """A table's part of the page. It is drawn where the table is read, so that this work is spread over the cores."""

    content: str  # JSON
    unsure_count: int


def draw_section(table: Table, image: Image, scale: float) -> Section:
    """`image` is the table's page, at `scale` pixels to a unit of the table's boxes."""
    (entry,) = json.loads(tables_to_json([replace(table, words=[])]))["tables"]
    entry |= {"picture": table_picture(table, image, scale), "wordHeight": word_height(table)}
    return Section(_compact_json(entry), unsure_count([entry]))


class Report:
    """Keeps the sections in `store`, a scratch file, so that memory does not grow with them."""

    def __init__(self, store: IO[bytes]) -> None:
        self._store = store
        self._inputs: dict[str, dict[str, Any]] = {}

    def add(self, name: str, section: Section) -> None:
        """`name` is that of the table's input."""
        listed = self._listed(name)
        listed["tableCount"] += 1
        listed["unsure"] += section.unsure_count
        content = escape(section.content, quote=False)
        self._store.write(_encoded(f'<section hidden data-input="{listed["number"]}">{content}</section>\n'))

    def note(self, message: str, name: str) -> None:
        """About an input that failed or held no table."""
        self._listed(name)["note"] = message

    def write(self, file: IO[bytes]) -> None:
        """The whole page, with all that was added so far."""
        inputs = escape(_compact_json(list(self._inputs.values())), quote=False)
        file.write(_encoded(f'{page_html("report")}<div hidden id="listed-inputs">{inputs}</div>\n'))
        self._store.seek(0)
        shutil.copyfileobj(self._store, file)

    def _listed(self, name: str) -> dict[str, Any]:
        return self._inputs.setdefault(name, {"name": name, "number": len(self._inputs), "tableCount": 0, "unsure": 0})


def _compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # a file's name need not be valid Unicode
