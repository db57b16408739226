"""Where costly results are kept. Never beside the data, which may be read-only or shared."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError


def cache_path(kind: str, name: str) -> Path:
    """`kind` ends in the version of its format, so that releases never read each other's entries."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tablegraph" / kind / name


@contextmanager
def new_cache_file(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path, durable=durable) as file:
            yield file
    except OSError as error:
        raise InputError(
            f"the cache {path.parent} cannot be written: {error.strerror}.\n"
            "Set XDG_CACHE_HOME to a folder that you can write to and that has room."
        ) from None
