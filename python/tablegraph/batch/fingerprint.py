"""Tells one state of the program from another. A version number would miss a changed checkout or model."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import tablegraph
import tablegraph_data
from tablegraph.batch.record import file_digest
from tablegraph.models import MODEL_FILE


@cache
def program_digest() -> str:
    """Of our code and the shipped models."""
    folders = (Path(package.__file__ or "").parent for package in (tablegraph, tablegraph_data))
    return _digest(path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".onnx"))


def models_digest(models: Iterable[Path]) -> str:
    """Of the user's own models. One that is missing is refused later, as it is opened."""
    files = (path / MODEL_FILE if path.is_dir() else path for path in models)
    return _digest(path for path in files if path.is_file())


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256("".join(map(file_digest, paths)).encode()).hexdigest()
