"""JSON as people save and edit it, validated against a schema and reported by field."""

from __future__ import annotations

import json
import reprlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from tablegraph_data.problems import DataError, Problem, unreadable, unusable

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

MAX_LABEL_BYTES = 256 * 2**20
Schema = TypeVar("Schema")


def read_label_bytes(path: Path) -> bytes:
    """The whole of an annotation file, within the size limit."""
    try:
        size = path.stat().st_size
        if size > MAX_LABEL_BYTES:
            raise unusable(path, "size", f"at most {MAX_LABEL_BYTES:,} bytes", f"{size:,}", "Split the file by page.")
        return path.read_bytes()
    except OSError as error:
        raise DataError(unreadable(path, error)) from None


def _tidy_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keys in lower case, and a null as if its key were left out."""
    members = {key.lower(): value for key, value in pairs}
    if len(members) < len(pairs):
        keys = [key.lower() for key, _ in pairs]
        repeated = next(key for key, unique in zip(keys, [*members, None], strict=False) if key != unique)
        raise ValueError(f"the key {repeated!r} twice in {reprlib.repr(members)}")
    if None in members.values():
        return {key: value for key, value in members.items() if value is not None}
    return members


def load_json(content: bytes, origin: str) -> Any:
    """With keys in lower case and without null members. Raises DataError, which names the place."""
    try:
        return json.loads(content, object_pairs_hook=_tidy_object)
    except json.JSONDecodeError as error:
        found = f"{error.doc[error.pos : error.pos + 20]!r} ({error.msg})" if content.strip() else "nothing"
        place = f"line {error.lineno}, column {error.colno}"
        raise unusable(origin, place, "valid JSON", found, "Correct it there, or restore a file that is cut.") from None
    except UnicodeDecodeError as error:
        found = f"the byte {error.object[error.start]:#04x}"
        raise unusable(origin, f"byte {error.start:,}", "UTF-8 text", found, "Save the file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise unusable(origin, "content", "plain JSON", str(error), "Correct the file.") from None


def validate(schema: TypeAdapter[Schema], document: Any, origin: str, place: str = "") -> Schema:
    """`place` is where `document` lies within its file, for messages."""
    try:
        return schema.validate_python(document)
    except ValidationError as error:
        raise DataError(*(_problem(details, origin, place) for details in error.errors())) from None


def _problem(details: ErrorDetails, origin: str, place: str) -> Problem:
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in details["loc"])
    field = (place + steps).lstrip(".") or "content"
    if details["type"] == "missing":
        return Problem(origin, field, "a value", "none", "Add it; docs/data.md describes the format.")
    expected = details["msg"].removeprefix("Input should be ")
    expected = expected if expected != details["msg"] else f"a valid value ({expected})"
    return Problem(origin, field, expected, reprlib.repr(details["input"]), "Correct the value.")
