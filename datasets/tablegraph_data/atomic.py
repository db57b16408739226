"""Files that appear whole or not at all."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_file(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path` and rename on success. `durable` also survives a power cut, at the cost of a sync.

    A file that is replaced hands on its mode and, where the system allows, its owner and group.
    """
    partial = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            _copy_rights(path, partial)  # before any content, which may be private
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """`atomic_file` for content that is at hand."""
    with atomic_file(path) as file:
        file.write(content)


def _copy_rights(source: Path, target: Path) -> None:
    with suppress(OSError):  # there is no such file yet, or its file system knows no rights
        status = source.stat()
        target.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
