"""The file format of weights and checkpoints: a NumPy .npz of named arrays with a JSON note. Nothing is pickled."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError

FORMAT_VERSION = 2
_NOTE = "note.json"


class DamagedError(InputError):
    pass


def write_archive(path: Path, arrays: Arrays, note: dict[str, Any]) -> None:
    encoded = np.frombuffer(json.dumps({"version": FORMAT_VERSION, **note}).encode(), np.uint8)
    with atomic_file(path, durable=True) as file:
        np.savez(file, allow_pickle=False, **arrays, **{_NOTE: encoded})


def read_archive(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and the note, brought up to the present format."""
    with path.open("rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False))  # the zip's checksums find damage
            note = json.loads(arrays.pop(_NOTE).tobytes())
            version = note.pop("version")
        except Exception as error:  # damage surfaces as almost any error, depending on where it is
            raise DamagedError(f"{path} is damaged ({type(error).__name__}).") from None
    if version == 1:  # there was one task, with one feature version
        return arrays, note | {"task": "structure", "model": note["model"] | {"feature_version": 1}}
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format {version}; this release reads {FORMAT_VERSION}. Upgrade tablegraph.")
    return arrays, note
