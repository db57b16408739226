"""Images and PDFs, each with a label file beside it: what reading them as tables and as pages has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.errors import InputError
from tablegraph_data.images import read_image
from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.loaded import reading_image_of
from tablegraph_data.problems import DataError
from tablegraph_data.sources.part import Names
from tablegraph_data.table import Box, Image

PDF_PIXELS_PER_POINT = 2.0
CROPPED_TABLE_SHARE = 0.5  # a lone table that fills more of its image counts as cropped already
CHANGED = "The file changed while it was in use. Run the command again."


class LabelledFiles:
    """The labels of one folder, each with its image or PDF."""

    def __init__(self, folder: Path, image_of_label: dict[str, str]) -> None:
        self._folder = folder
        self._labels, self._images = Names(image_of_label), Names(image_of_label.values())

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, number: int) -> tuple[Path, Path]:
        return self._folder / self._labels[number], self._folder / self._images[number]

    def __iter__(self) -> Iterator[tuple[Path, Path]]:
        return map(self.__getitem__, range(len(self)))


class LabelledPart(ABC):
    """Numbers the examples of all files through. That reads every label, so it waits until it is needed."""

    def __init__(self, files: LabelledFiles) -> None:
        self._files = files

    @abstractmethod
    def _count(self, label: Path, picture: Path) -> int:
        """How many examples one file holds."""

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        starts = [0]
        for label, picture in self._files:
            try:
                starts.append(starts[-1] + self._count(label, picture))
            except InputError:
                starts.append(starts[-1] + 1)  # one example, which says what is wrong when it is loaded
        return np.array(starts)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def _locate(self, number: int) -> tuple[Path, Path, int, int]:
        """An example's label and picture, its place among their examples, and how many those are."""
        file = int(np.searchsorted(self._starts, number, side="right")) - 1
        start, stop = self._starts[file : file + 2].tolist()
        return *self._files[file], number - start, stop - start


def is_label(path: Path) -> bool:
    """Tells a label that has lost its image from other JSON in the folder."""
    try:
        content = read_label_bytes(path)
    except DataError:
        return False
    return b'"cells"' in content or (b'"tables"' in content and b'"box"' in content)


def pages_of(entry: object) -> list[int]:
    """The pages that a table's entry names, its own first, read without validating it."""
    if not isinstance(entry, dict):
        return [1]
    cells = entry["cells"] if isinstance(entry.get("cells"), list) else []
    named = [entry.get("page", 1), *(cell["page"] for cell in cells if isinstance(cell, dict) and "page" in cell)]
    return list(dict.fromkeys(int(page) if str(page).removesuffix(".0").isdecimal() else 1 for page in named))


def is_pdf(path: Path) -> bool:
    """By its name."""
    return path.suffix.lower() == ".pdf"


def points_to_pixels(x0: float, y0: float, x1: float, y1: float) -> Box:
    """From a label's box on a PDF page to the image that `read_page` gives."""
    scale = PDF_PIXELS_PER_POINT
    return x0 * scale, y0 * scale, x1 * scale, y1 * scale


def read_page(picture: Path, page: int, origin: str) -> Image:
    """One page of an image or a PDF. Raises DataError if it cannot be read."""
    with reading_image_of(origin):
        if not is_pdf(picture):
            return read_image(picture, page)
        from tablegraph_data.pdf import render_page  # slow to load, and most sets have no PDF

        return render_page(picture, page, PDF_PIXELS_PER_POINT)
