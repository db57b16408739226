"""The one rule for every file that a command writes: only an untouched result of ours is ever replaced or removed."""

from __future__ import annotations

import hashlib
import itertools
import logging
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO

from tablegraph.batch.record import DIGEST_LENGTH, RECORD_NAME, Origin, Record, file_digest
from tablegraph.writers.spool import SPOOL_BYTES
from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.result_files import is_untouched_result

_OPEN_RECORDS = 16  # inputs come folder by folder

logger = logging.getLogger(__name__)


class OutputFiles:
    """The files of one run.

    Args:
        reads: The files that it reads, which are kept even if they are results.
        copies_labels: It writes corrected results, and so may replace the copies that it made before.
    """

    def __init__(self, reads: Iterable[Path] = (), *, copies_labels: bool = False) -> None:
        self._copies_labels = copies_labels
        self._reads = {_identity(path) for path in reads if path.is_file()}
        self._claimed: dict[Path, str] = {}
        self._records = lru_cache(_OPEN_RECORDS)(Record)

    def record(self, folder: Path) -> Record:
        """That of the folder, read at first need."""
        return self._records(folder.resolve())

    def claim(self, path: Path, option: str) -> None:
        """Refuses, before any work is done, a file named in the call that must be kept or cannot be written."""
        if reason := self._reason_to_keep(path):
            remedy = "" if path.is_dir() or not path.exists() else ", or remove that file"
            raise UsageError(f"{path} {reason}, so it is kept. Give {option} another name{remedy}.")
        if not _is_device(path):
            require_writable(path.resolve().parent if path.is_symlink() else path.parent)
            self._claimed[path.resolve()] = option

    @contextmanager
    def writing(self, path: Path, origin: Origin | None = None) -> Iterator[IO[bytes]]:
        """The file appears whole when the block ends. If `path` must be kept by then, it is NAME.new.EXT instead."""
        folder = None if _is_device(path) else str(path.resolve().parent)
        try:
            with SpooledTemporaryFile(SPOOL_BYTES, dir=folder) as content:
                yield content
                digest = _digest_and_rewind(content)
                # Renaming over /dev/null or a pipe would replace it.
                with path.open("wb") if _is_device(path) else self._replacing(path, digest, origin) as file:
                    shutil.copyfileobj(content, file)
        except OSError as error:
            raise InputError(
                f"{path} cannot be written: {error.strerror}. Make room, or choose another place."
            ) from None

    def remove(self, path: Path) -> None:
        """Unless it must be kept."""
        if not self._reason_to_keep(path):
            path.unlink(missing_ok=True)

    def _replacing(self, path: Path, digest: str, origin: Origin | None) -> AbstractContextManager[IO[bytes]]:
        if not origin:
            self._claimed.pop(path.resolve(), None)
        place = self._free_path(path, digest).resolve()
        self.record(place.parent).add(place.name, digest, origin)  # first, so that no kill leaves a file unrecorded
        return atomic_file(place)

    def _free_path(self, path: Path, digest: str) -> Path:
        if not (reason := self._reason_to_keep(path, digest)):
            return path
        marks = itertools.chain(["new"], (f"new{number}" for number in itertools.count(2)))
        others = (path.with_suffix(f".{mark}{path.suffix}") for mark in marks)
        free = next(other for other in others if not self._reason_to_keep(other, digest))
        logger.warning("%s %s, so it is kept. The result is in %s.", path, reason, free)
        return free

    def _reason_to_keep(self, path: Path, new_digest: str | None = None) -> str | None:
        place = path.resolve()
        if place in self._claimed:
            return f"is the file of {self._claimed[place]}"
        if place.name == RECORD_NAME or path.is_dir():
            return "is a folder" if path.is_dir() else "is the record of results"
        if not path.is_file():
            return None
        if _identity(path) in self._reads:
            return "is a file that this run reads"
        status = path.stat()
        if not (status.st_mode & stat.S_IWUSR and os.access(path, os.R_OK | os.W_OK)):
            return "is write-protected"
        if status.st_size == 0 or is_untouched_result(path):
            return None
        digest, is_label = file_digest(path), path.suffix.lower() == ".json"
        is_recorded = self.record(place.parent).has(place.name, digest)
        if digest == new_digest or (is_recorded and (self._copies_labels or not is_label)):
            return None
        return "is a label or a corrected result" if is_label else "was edited, or is no result"


def kept_beside(path: Path) -> Path | None:
    """For scan.new.json, the scan.json that had to be kept."""
    match = re.fullmatch(r"(.+)\.new\d*", path.stem)
    return path.with_name(match[1] + path.suffix) if match else None


def require_writable(folder: Path) -> None:
    """Makes the folder, and tries it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder {folder} cannot be made: {error.strerror}. Choose another place.") from None
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"the folder {folder} cannot be written to: {error.strerror}. Choose another place.") from None


@contextmanager
def printing() -> Iterator[IO[bytes]]:
    """Standard output, flushed when the block ends. A full one gives a message."""
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):  # or Python tries the rest of the buffer again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise InputError(f"standard output cannot be written: {error.strerror}. Make room, or use -o.") from None


def _digest_and_rewind(content: SpooledTemporaryFile[bytes]) -> str:
    content.seek(0)
    digest = hashlib.file_digest(content, "sha256").hexdigest()[:DIGEST_LENGTH]
    content.seek(0)
    return digest


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other letter case."""
    status = path.stat()
    return status.st_dev, status.st_ino
