"""The record beside a folder's results: what was written there, and from what. A CSV file cannot say so itself."""

from __future__ import annotations

import hashlib
import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from tablegraph_data.atomic import write_atomically

RECORD_NAME = ".tablegraph-record"
RECORD_VERSION = 1
DIGEST_LENGTH = 32  # hexadecimal digits
_FEWEST_LINES_TO_TIDY = 1024


@dataclass(frozen=True, slots=True)
class Origin:
    """What a file in a folder of results was made from."""

    input: str  # its path from the record's folder, so that the two can be moved together
    content: str  # the input's digest
    settings: str  # a digest of all else that decides the result
    stem: str  # the name that the input's files share
    parts: int = 1  # how many files the result has


class Record:
    """One JSON line for each file written. Lines are only appended, so runs may share a folder or be killed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / RECORD_NAME
        self._files: dict[str, dict[str, Origin | None]] = defaultdict(dict)  # by name and digest, the newest last
        self._names_by_stem: dict[str, set[str]] = defaultdict(set)
        self._line_count = 0
        with suppress(OSError), self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError, KeyError):  # a damaged line proves nothing, so its file is kept
                    entry = json.loads(line)
                    self._note(entry["file"], entry["digest"], entry["origin"] and Origin(**entry["origin"]))

    def has(self, name: str, digest: str) -> bool:
        """Whether we wrote this very content under this name."""
        return digest in self._files.get(name, ())

    def origin(self, name: str, digest: str | None = None) -> Origin | None:
        """That of the given content, or of what was last written under the name."""
        origins = self._files.get(name, {})
        return origins.get(digest) if digest else next(reversed(origins.values()), None)

    def input_of(self, name: str) -> Path | None:
        """The input that a result was made from, even if it has been corrected since."""
        origin = self.origin(name)
        return Path(os.path.normpath(self._folder.resolve() / origin.input)) if origin else None

    def files_of(self, stem: str) -> list[Path]:
        """Those that are still there, of all that were written for a stem in any letter case."""
        paths = (self._folder / name for name in sorted(self._names_by_stem.get(stem.casefold(), ())))
        return [path for path in paths if path.parent == self._folder and path.is_file()]

    def add(self, name: str, digest: str, origin: Origin | None) -> None:
        """Notes that this content is about to be written under the name."""
        if self.has(name, digest) and self.origin(name, digest) == self.origin(name) == origin:
            return
        # Without its line the result still stands, and a later run keeps it rather than replace it.
        with suppress(OSError):
            if self._line_count >= _FEWEST_LINES_TO_TIDY and self._line_count.bit_count() == 1:  # at each doubling
                self._drop_outdated_lines()
            with self._path.open("ab") as file:
                file.write(_line(name, digest, origin))
        self._note(name, digest, origin)

    def _note(self, name: str, digest: str, origin: Origin | None) -> None:
        self._line_count += 1
        self._files[name].pop(digest, None)
        self._files[name][digest] = origin
        if origin:
            self._names_by_stem[str(origin.stem).casefold()].add(name)

    def _drop_outdated_lines(self) -> None:
        names = [name for name in self._files if (self._folder / name).exists()]
        if 2 * len(names) <= self._line_count:
            lines = (_line(name, *next(reversed(self._files[name].items()))) for name in names)
            write_atomically(self._path, b"".join(lines))
            self._line_count = len(names)


def file_digest(path: Path) -> str:
    """Of its content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]


def _line(name: str, digest: str, origin: Origin | None) -> bytes:
    """The line break comes first, which ends any line that a full disk cut short."""
    entry = {"version": RECORD_VERSION, "file": name, "digest": digest, "origin": origin and asdict(origin)}
    return b"\n" + json.dumps(entry).encode()
