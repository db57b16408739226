"""A checked table or page, as every reader of stored data returns it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from tablegraph_data.checks import check_example
from tablegraph_data.errors import InputError
from tablegraph_data.images import read_image
from tablegraph_data.problems import Problem, unusable
from tablegraph_data.table import Example, Image, PageExample

Kind = TypeVar("Kind", Example, PageExample)


@dataclass
class Loaded(Generic[Kind]):
    example: Kind
    repairs: list[Problem] = field(default_factory=list)
    image_file: Path | bytes | None = None  # what `example.image` was decoded from, if it is unchanged


def checked(
    example: Example, image_file: Path | bytes | None = None, *, may_be_edited: bool = False
) -> Loaded[Example]:
    decoded = example.image
    repairs = check_example(example, may_be_edited=may_be_edited)
    return Loaded(example, repairs, image_file if example.image is decoded else None)


def decode_image(source: Path | bytes | np.ndarray, origin: str, page: int = 1) -> Image:
    try:
        return read_image(source, page)
    except InputError as error:
        raise unusable(origin, "image", "a readable image", "none", str(error)) from None
