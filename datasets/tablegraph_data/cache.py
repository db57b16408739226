"""Where costly results are kept. Never beside the data, which may be read-only or shared."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError

_stand_in: ContextVar[Path | None] = ContextVar("stand-in for the cache", default=None)


def file_stamp(path: Path) -> tuple[int, ...]:
    """Changes when the file does, so it belongs in the key of whatever is kept about the file."""
    status = path.stat() if path.exists() else None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tablegraph"


def cache_path(kind: str, name: str) -> Path:
    """`kind` ends in the version of its format, so that releases never read each other's entries."""
    return (_stand_in.get() or _cache_folder()) / kind / name


@contextmanager
def no_new_cache() -> Iterator[None]:
    """For a single pass over the data. Unless a cache is there already, entries last only as long as the block."""
    with tempfile.TemporaryDirectory(prefix="tablegraph-") as folder:
        token = _stand_in.set(None if _cache_folder().is_dir() else Path(folder))
        try:
            yield
        finally:
            _stand_in.reset(token)


@contextmanager
def new_cache_file(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file to write at a `cache_path`. Raises InputError if that is not possible."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path, durable=durable) as file:
            yield file
    except OSError as error:
        raise InputError(
            f"the cache {path.parent} cannot be written: {error.strerror}.\n"
            "Set XDG_CACHE_HOME to a folder that you can write to and that has room."
        ) from None
