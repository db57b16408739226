"""A checked table or page, as every reader of stored data returns it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from tablegraph_data.errors import InputError
from tablegraph_data.images import read_image
from tablegraph_data.problems import Move, Problem, unusable
from tablegraph_data.table import Example, Image, PageExample

Kind = TypeVar("Kind", Example, PageExample)


@dataclass
class Loaded(Generic[Kind]):
    """An example, and what was done to it on the way."""

    example: Kind
    repairs: list[Problem] = field(default_factory=list)
    image_file: Path | bytes | None = None  # what `example.image` was decoded from, if it is unchanged
    moves: list[Move] = field(default_factory=list)
    leader_dots: int = 0  # words that were taken out of the text


@contextmanager
def reading_image_of(origin: str) -> Iterator[None]:
    """Turns a reader's InputError into the DataError of one example."""
    try:
        yield
    except InputError as error:
        raise unusable(origin, "image", "a readable image", "none", str(error)) from None


def decode_image(source: Path | bytes | np.ndarray, origin: str) -> Image:
    """Raises DataError if it cannot be read."""
    with reading_image_of(origin):
        return read_image(source)
