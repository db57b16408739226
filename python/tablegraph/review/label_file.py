"""Reads and saves one input's label file."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import threading
from pathlib import Path
from typing import Any

from tablegraph.links import follow_typing
from tablegraph.review.entries import Entry, for_browser, for_file, from_browser, member
from tablegraph.review.folder import ReviewedInput
from tablegraph.review.page import unsure_count
from tablegraph_data.atomic import atomic_file
from tablegraph_data.checks.grid import check_grid, check_links
from tablegraph_data.errors import InputError
from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.label_schema import parse_label_file
from tablegraph_data.result_files import is_untouched_result
from tablegraph_data.table import LABEL_VERSION

NO_FILE = ""  # the revision of a label that is yet to be saved

_SAVING = threading.Lock()


class ChangedMeanwhile(InputError):
    """The file on disk is no longer the one that the correction was made from."""


def summarise(item: ReviewedInput) -> dict[str, Any]:
    """What the list of inputs shows. It skips validation, which would take most of the time."""
    if not item.label.exists():
        return {"status": "unread", "tableCount": 0, "unsure": 0}
    tables = parse_label_file(read_label_bytes(item.label), item.label.name).entries
    try:
        unsure = unsure_count(tables)
    except (AttributeError, TypeError):
        raise InputError(f"{item.label.name} breaks the label format. Open it to see where.") from None
    status = "read" if is_untouched_result(item.label) else "saved"
    return {"status": status, "tableCount": len(tables), "unsure": unsure}


def load(item: ReviewedInput) -> tuple[list[Entry], str]:
    """The tables, and the revision that `save` asks for."""
    content = _content(item.label)
    if content is None:
        return [], NO_FILE
    label = parse_label_file(content, item.label.name)
    stored = member(json.loads(content), "tables")
    tables = [for_browser(label.table(number), entry, label.origin_of(number)) for number, entry in enumerate(stored)]
    return tables, _revision(content)


def save(item: ReviewedInput, sent: list[Entry], revision: str) -> tuple[str, list[str]]:
    """Returns the new revision, and what would keep fine-tuning from using a table. Work is saved all the same."""
    label = from_browser(sent, item.label.name)
    entries: list[Entry] = []
    warnings: list[str] = []
    for number, entry in enumerate(sent):
        table, origin = label.table(number), label.origin_of(number)
        if table.cells:
            follow_typing(table, origin)
            warnings += map(str, (check_grid(table, origin) + check_links(table, origin))[:1])
        entries.append(for_file(table, entry))
    with _SAVING:
        content = _label_text(entries, _unchanged_content(item, revision)).encode(errors="backslashreplace")
        item.label.parent.mkdir(parents=True, exist_ok=True)
        _copy_scan_beside_label(item)
        with atomic_file(item.label.resolve()) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            _unchanged_content(item, revision)  # again, as late as can be: writing takes a while
    return _revision(content), warnings


def _content(label: Path) -> bytes | None:
    return read_label_bytes(label) if label.exists() else None


def _revision(content: bytes | None) -> str:
    return NO_FILE if content is None else hashlib.sha256(content).hexdigest()


def _unchanged_content(item: ReviewedInput, revision: str) -> bytes | None:
    content = _content(item.label)
    if _revision(content) != revision:
        raise ChangedMeanwhile(f"{item.label.name} has changed on disk since you opened it.")
    return content


def _copy_scan_beside_label(item: ReviewedInput) -> None:
    if item.scan and item.scan_beside_label and not item.scan_beside_label.exists():
        with item.scan.open("rb") as scan, atomic_file(item.scan_beside_label) as copy:
            shutil.copymode(item.scan, copy.name)  # a private scan stays private
            shutil.copyfileobj(scan, copy)


def _label_text(tables: list[Entry], former: bytes | None) -> str:
    """Keeps the former file's other keys, such as `tolerated`. A result's digest no longer fits, as after any edit."""
    members = json.loads(former) if former else {}
    kept = {key: value for key, value in members.items() if key.lower() not in ("version", "tables")}
    return _laid_out({"version": LABEL_VERSION, **kept, "tables": tables}) + "\n"


def _laid_out(value: Any, indent: str = "", opened_levels: int = 4) -> str:
    """One cell or word a line, as in a result. The levels are the file, its tables, a table, and its cells or words."""
    inner = indent + "  "
    if opened_levels and isinstance(value, dict) and value:
        lines = [f"{_laid_out(key)}: {_laid_out(part, inner, opened_levels - 1)}" for key, part in value.items()]
        return f"{{\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}}}"
    if opened_levels and isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [_laid_out(part, inner, opened_levels - 1) for part in value]
        return f"[\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
