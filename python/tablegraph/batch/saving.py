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
from typing import IO

from tablegraph.batch.inputs import Input
from tablegraph.writers.formats import write_tables
from tablegraph.writers.json import is_untouched_result
from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import UsageError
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
        if report:
            if report.is_dir() or (report.exists() and _identity(report) in self._read):
                raise UsageError(f"{report} is a folder or a file that this run reads. Give --report another name.")
            report.parent.mkdir(parents=True, exist_ok=True)
        if destination and destination.path:
            if not destination.is_folder and (reason := self._reason_to_keep(destination.path)):
                raise UsageError(f"{destination.path} {reason}, so it is kept. Give -o another name, or remove it.")
            (destination.path if destination.is_folder else destination.path.parent).mkdir(parents=True, exist_ok=True)

    def save(self, item: Input, tables: Iterable[Table], count: int) -> None:
        if self._destination is None:
            return
        format, path = self._destination.format, self._destination.path
        if path is None:
            write_tables(tables, count, format, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif not self._destination.is_folder:
            self._save_file(path, tables, count, format, is_beside_input=False)
        else:
            stem = path / item.name
            stem.parent.mkdir(parents=True, exist_ok=True)
            is_beside_input = stem.parent.samefile(item.path.parent)
            if format == "csv" and count > 1:  # a CSV file holds one table
                for number, table in enumerate(tables, 1):
                    self._save_file(Path(f"{stem}.table{number}.csv"), [table], 1, format, is_beside_input)
            else:
                self._save_file(Path(f"{stem}.{format}"), tables, count, format, is_beside_input)

    def _save_file(self, path: Path, tables: Iterable[Table], count: int, format: str, is_beside_input: bool) -> None:
        with SpooledTemporaryFile(SPOOL_BYTES) as content:
            write_tables(tables, count, format, content)
            rival = content if is_beside_input else None
            if reason := self._reason_to_keep(path, rival):
                marks = itertools.chain(["new"], (f"new{number}" for number in itertools.count(2)))
                others = (path.with_suffix(f".{mark}{path.suffix}") for mark in marks)
                kept, path = path, next(other for other in others if not self._reason_to_keep(other, rival))
                logger.warning("%s %s, so it is kept. The result is in %s.", kept, reason, path)
            content.seek(0)
            # Renaming over a link or a device such as /dev/null would replace it.
            with path.open("wb") if path.exists() and not path.is_file() else atomic_file(path.resolve()) as file:
                shutil.copyfileobj(content, file)

    def _reason_to_keep(self, path: Path, rival: IO[bytes] | None = None) -> str | None:
        """Beside an input lie the user's own files, such as a PDF's workbook: there only `rival`'s equal is ours."""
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
        if rival is not None:
            with path.open("rb") as existing:
                if _digest(existing) != _digest(rival):
                    return "lies beside its input and differs from the result"
        return None


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other letter case."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _digest(file: IO[bytes]) -> bytes:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(SPOOL_BYTES):
        digest.update(chunk)
    return digest.digest()
