"""A folder of results: each input's name in it, and whether its result is current."""

from __future__ import annotations

import hashlib
import logging
import os
from dataclasses import replace
from pathlib import Path

from tablegraph.batch.files import OutputFiles, kept_beside
from tablegraph.batch.inputs import Input, name_key, other_names
from tablegraph.batch.record import DIGEST_LENGTH, Origin, file_digest
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.formats import write_tables

logger = logging.getLogger(__name__)


class ResultFolder:
    """`settings` is the text of all but the input that decides a result."""

    def __init__(self, path: Path, format: str, settings: str, inputs: list[Input], files: OutputFiles) -> None:
        self._path, self._format, self._settings, self._files = path, format, settings, files
        self._names = {name_key(item.name) for item in inputs}

    def is_current(self, item: Input) -> bool:
        """Whether all files of its result are untouched, and were made from the same content in the same way."""
        name = self._free_name(item)
        wanted, record = self._origin(item, name), self._files.record((self._path / name).parent)
        paths = self._own_files(name)
        if any((kept := kept_beside(path)) and not kept.exists() for path in paths):  # its plain name is free again
            return False
        origins = [origin for path in paths if (origin := record.origin(path.name, file_digest(path)))]
        return bool(origins) and all(origin == replace(wanted, parts=len(origins)) for origin in origins)

    def save(self, item: Input, document: DocumentTables) -> None:
        """Writes the input's files, and removes the untouched ones that its earlier result had besides."""
        name = self._free_name(item)
        stem = self._path / name
        if name != item.name:
            message = "%s.* is the result of %s, so that of %s is %s.*."
            logger.warning(message, self._path / item.name, self._rival(item, item.name), item.path, stem)
        stem.parent.mkdir(parents=True, exist_ok=True)
        earlier = {path: _stamp(path) for path in self._own_files(name)}
        origin = self._origin(item, name)
        if self._format == "csv" and len(document.tables) > 1:  # a CSV file holds one table
            origin = replace(origin, parts=len(document.tables))
            for number, table in enumerate(document.tables, 1):
                with self._files.writing(Path(f"{stem}.table{number}.csv"), origin) as file:
                    write_tables([table], "csv", file)
        else:
            with self._files.writing(Path(f"{stem}.{self._format}"), origin) as file:
                write_tables(document, self._format, file)
        for path, stamp in earlier.items():
            if _stamp(path) == stamp:  # not written again, yet it would pass for a part of this result
                self._files.remove(path)

    def _own_files(self, name: Path) -> list[Path]:
        paths = self._files.record((self._path / name).parent).files_of(name.name)
        return [path for path in paths if path.suffix == f".{self._format}"]

    def _origin(self, item: Input, name: Path) -> Origin:
        words = file_digest(item.words) if item.words and item.words.is_file() else ""
        settings = hashlib.sha256(ascii((self._settings, words)).encode()).hexdigest()[:DIGEST_LENGTH]
        return Origin(_path_from((self._path / name).parent, item), item.digest(), settings, name.name)

    def _free_name(self, item: Input) -> Path:
        """The input's own, unless an earlier run gave that to another input."""
        if not (rival := self._rival(item, item.name)):
            return item.name
        names = other_names(item, rival)
        return next(name for name in names if name_key(name) not in self._names and not self._rival(item, name))

    def _rival(self, item: Input, name: Path) -> Path | None:
        """The other input whose result has this name. A scan that was moved is no other, nor is one in its place."""
        folder = (self._path / name).parent
        record, place = self._files.record(folder), _path_from(folder, item)
        origins = {path.name: origin for path in self._own_files(name) if (origin := record.origin(path.name))}
        if any(origin.input == place or origin.content == item.digest() for origin in origins.values()):
            return None
        return next((record.input_of(file) for file in origins), None)


def _path_from(folder: Path, item: Input) -> str:
    if item.content is not None:
        return str(item.path)
    place, start = (item.made_from or item.path).resolve(), folder.resolve()
    is_same_drive = place.anchor == start.anchor
    return Path(os.path.relpath(place, start) if is_same_drive else place).as_posix()


def _stamp(path: Path) -> tuple[int, int]:
    """It changes when a file is replaced."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
