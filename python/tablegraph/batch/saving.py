"""Where results go, and which files they must never replace."""

from __future__ import annotations

import hashlib
import itertools
import logging
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile

from tablegraph.batch.inputs import Input, name_key, other_names
from tablegraph.batch.ledger import Entry, file_digest, read_entry, write_entry
from tablegraph.writers.formats import write_tables
from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.result_files import is_untouched_result
from tablegraph_data.table import Table

SPOOL_BYTES = 4 << 20  # more than this waits on disk rather than in memory

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Destination:
    format: str
    path: Path | None = None  # None is standard output
    is_folder: bool = False


class Saver:
    def __init__(self, destination: Destination | None, inputs: list[Input], report: Path | None) -> None:
        """Refuses, before anything is read, a file named in the call that must be kept."""
        self._destination = destination
        self._report = report and report.resolve()
        read = {path for item in inputs for path in (item.path, item.words) if path and path.is_file()}
        self._read = set(map(_identity, read))
        self._names = {name_key(item.name) for item in inputs}
        if report:
            if report.is_dir() or (report.exists() and _identity(report) in self._read):
                raise UsageError(f"{report} is a folder or a file that this run reads. Give --report another name.")
            _make_folder(report.parent)
        if destination and destination.path:
            if not destination.is_folder and (reason := self._reason_to_keep(destination.path)):
                raise UsageError(f"{destination.path} {reason}, so it is kept. Give -o another name, or remove it.")
            _make_folder(destination.path if destination.is_folder else destination.path.parent)

    def save(self, item: Input, tables: Iterable[Table], count: int) -> None:
        if self._destination is None:
            return
        format, path = self._destination.format, self._destination.path
        if path is None:
            write_tables(tables, count, format, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif not self._destination.is_folder:
            self._save_file(path, tables, count, format)
        else:
            self._save_in_folder(path, item, tables, count, format)

    def _save_in_folder(self, folder: Path, item: Input, tables: Iterable[Table], count: int, format: str) -> None:
        entry = Entry(str(item.path.resolve()), file_digest(item.path))
        stem = self._free_stem(folder, item, entry)
        stem.parent.mkdir(parents=True, exist_ok=True)
        if earlier := read_entry(stem):
            entry.files = earlier.files
        files: Iterable[tuple[str, Iterable[Table], int]] = [(format, tables, count)]
        if format == "csv" and count > 1:  # a CSV file holds one table
            files = ((f"table{number}.csv", [table], 1) for number, table in enumerate(tables, 1))
        try:
            written = {self._save_file(Path(f"{stem}.{end}"), held, size, format, entry) for end, held, size in files}
            self._remove_stale(stem.parent, entry, format, written)
        finally:
            write_entry(stem, entry)

    def _remove_stale(self, folder: Path, entry: Entry, format: str, written: set[Path]) -> None:
        """An earlier run's untouched files would pass for a part of this result."""
        current = set(map(_identity, written))
        for name, digest in entry.files.items():
            path = folder / name
            is_stale = path.suffix == f".{format}" and path.is_file() and _identity(path) not in current
            if is_stale and not self._reason_to_keep(path, [digest]):
                path.unlink()

    def _free_stem(self, folder: Path, item: Input, entry: Entry) -> Path:
        """The input's own, unless an earlier run gave that to another input."""

        def rival(name: Path) -> Entry | None:
            earlier = read_entry(folder / name)
            return None if earlier is None or earlier.has_same_input(entry) else earlier

        if not (owner := rival(item.name)):
            return folder / item.name
        names = other_names(item, Path(owner.input_path))
        name = next(name for name in names if name_key(name) not in self._names and not rival(name))
        message = "%s.* is the result of %s, so that of %s is %s.*."
        logger.warning(message, folder / item.name, owner.input_path, item.path, folder / name)
        return folder / name

    def _save_file(
        self, path: Path, tables: Iterable[Table], count: int, format: str, entry: Entry | None = None
    ) -> Path:
        """Where it was saved. Without an `entry` the call named this very file, and so allows replacing it."""
        with SpooledTemporaryFile(SPOOL_BYTES) as content:
            write_tables(tables, count, format, content)
            content.seek(0)
            digest = hashlib.file_digest(content, "sha256").hexdigest()

            def reason_to_keep(path: Path) -> str | None:
                return self._reason_to_keep(path, [digest, entry.files.get(path.name, "")] if entry else None)

            if reason := reason_to_keep(path):
                marks = itertools.chain(["new"], (f"new{number}" for number in itertools.count(2)))
                others = (path.with_suffix(f".{mark}{path.suffix}") for mark in marks)
                kept, path = path, next(other for other in others if not reason_to_keep(other))
                logger.warning("%s %s, so it is kept. The result is in %s.", kept, reason, path)
            content.seek(0)
            # Renaming over a link or a device such as /dev/null would replace it.
            with path.open("wb") if path.exists() and not path.is_file() else atomic_file(path.resolve()) as file:
                shutil.copyfileobj(content, file)
        if entry:
            entry.files[path.name] = digest
        return path

    def _reason_to_keep(self, path: Path, own_digests: list[str] | None = None) -> str | None:
        """With `own_digests`, a file of any other content is someone's work."""
        if path.resolve() == self._report:
            return "is the name of the report"
        if not path.is_file():
            return None
        if _identity(path) in self._read:
            return "is a file that this run reads"
        if path.stat().st_size == 0:
            return None
        if path.suffix.lower() == ".json":
            return None if is_untouched_result(path) else "is a label or a corrected result"
        if own_digests is not None and file_digest(path) not in own_digests:
            return "was edited, or is not known as a result"
        return None


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder {folder} cannot be made: {error.strerror}. Choose another place.") from None


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other letter case."""
    status = path.stat()
    return status.st_dev, status.st_ino
