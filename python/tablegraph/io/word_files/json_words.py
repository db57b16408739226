"""Lists of words as JSON or as Python objects: our own, Table Transformer's, and those inside a label file."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from tablegraph.io.word_files.page import WordPage, parse_box, parse_confidence
from tablegraph_data.errors import InputError
from tablegraph_data.table import LABEL_VERSION, Word

_EXAMPLE = '{"text": "Total", "box": [x0, y0, x1, y1]}'


def read_json(text: str) -> dict[int | None, WordPage]:
    """A list of words, an object with such a list under "words", or a label file."""
    try:
        content = json.loads(text, parse_float=str)  # a text of 1.50 keeps its last digit
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error}). Mend it, or write it again.") from None
    if isinstance(content, dict):
        version = content.get("version")
        if isinstance(version, int) and version > LABEL_VERSION:
            raise InputError(
                f"version {version} is newer than this program reads ({LABEL_VERSION}). Upgrade tablegraph."
            )
        content = _words_of_tables(content["tables"]) if "tables" in content else content.get("words")
    if not isinstance(content, list):
        raise InputError(f"holds no list of words. Write a list of {_EXAMPLE}.")
    return read_entries(content)


def _words_of_tables(tables: Any) -> list[dict[str, Any]] | None:
    try:
        return [{**word, "page": word.get("page") or table.get("page")} for table in tables for word in table["words"]]
    except (TypeError, KeyError, AttributeError):
        return None


def read_entries(entries: Iterable[Any]) -> dict[int | None, WordPage]:
    """By page number, which is None where no word names its page."""
    pages: dict[int | None, WordPage] = defaultdict(WordPage)
    for number, entry in enumerate(entries, 1):
        place = f"word {number}"
        if isinstance(entry, Word):
            entry = {"text": entry.text, "box": entry.box, "confidence": entry.confidence}
        if not isinstance(entry, Mapping) or "text" not in entry or not ("box" in entry or "bbox" in entry):
            raise InputError(f"{place} is {entry!r:.80}. Write it as {_EXAMPLE}.")
        box = parse_box(entry["box"] if "box" in entry else entry["bbox"], place)
        word = Word(_text(entry["text"], place), box, confidence=parse_confidence(entry.get("confidence"), 1))
        pages[_page(entry.get("page"), place)].words.append(word)
    if None in pages and len(pages) > 1:
        pages[1].words += pages.pop(None).words
    return dict(pages)


def _text(value: Any, place: str) -> str:
    if value is not None and not isinstance(value, str | int | float):
        raise InputError(f"{place}: the text is {value!r:.80}. Write it as a string.")
    return "" if value is None else str(value).encode(errors="replace").decode()  # JSON allows half a surrogate pair


def _page(value: Any, place: str) -> int | None:
    if value is not None and not (str(value).isdecimal() and int(value) >= 1):
        raise InputError(f"{place}: the page is {value!r:.80}. Count pages from 1.")
    return None if value is None else int(value)
