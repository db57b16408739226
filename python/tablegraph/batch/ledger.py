"""Remembers which input a result came from and what was written, as a CSV file or a workbook cannot say so itself."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tablegraph.batch.inputs import folded
from tablegraph_data.cache import cache_path, new_cache_file
from tablegraph_data.errors import InputError

logger = logging.getLogger(__name__)


@dataclass
class Entry:
    """For one stem in one output folder."""

    input_path: str
    input_digest: str
    files: dict[str, str] = field(default_factory=dict)  # the digest of each, by name

    def has_same_input(self, other: Entry) -> bool:
        """A scan that was moved is the same input, and so is a new scan in its place."""
        return self.input_path == other.input_path or self.input_digest == other.input_digest


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_entry(stem: Path) -> Entry | None:
    """None if none of its files is left."""
    try:
        entry = Entry(**json.loads(_entry_path(stem).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    entry.files = {name: digest for name, digest in entry.files.items() if (stem.parent / name).is_file()}
    return entry if entry.files else None


def write_entry(stem: Path, entry: Entry) -> None:
    try:
        with new_cache_file(_entry_path(stem)) as file:
            file.write(json.dumps(asdict(entry)).encode())
    except InputError as error:  # the result stands, and a later run will keep it rather than replace it
        logger.debug("%s", error)


def _entry_path(stem: Path) -> Path:
    place = f"{stem.parent.resolve()}/{folded(stem.name)}"
    return cache_path("results-v1", hashlib.sha256(place.encode(errors="backslashreplace")).hexdigest()[:32] + ".json")
