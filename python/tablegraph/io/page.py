"""One page of any input."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.table import MAX_WORDS, Image

if TYPE_CHECKING:
    from tablegraph.io.pdf.text_layer import TextLayer


@dataclass
class Page:
    """A grey image, and the text layer if it is a PDF's page and has one."""

    number: int
    image: Image
    size: tuple[float, float]  # in the units of results: pixels, or points for a PDF
    is_pdf: bool = False
    text: TextLayer | None = None
    is_typeset: bool = False  # a PDF page with text and no large picture, which lies exactly level

    @property
    def scale(self) -> float:
        """Pixels a unit."""
        return self.image.shape[1] / self.size[0]


def check_word_count(count: int, page: int) -> None:
    """Raises InputError past the limit."""
    if count > MAX_WORDS:
        raise InputError(f"page {page} is over the limit of {MAX_WORDS:,} words a page. Split it into smaller pages.")


def page_numbers(pages: int | Iterable[int] | None, count: int) -> Iterable[int]:
    """The chosen pages of a document that has `count`, in order."""
    if pages is None:
        return range(1, count + 1)
    numbers: set[int] = set()
    for number in pages if isinstance(pages, Iterable) else [pages]:
        if not isinstance(number, Integral) or number < 1:
            raise UsageError(f"pages holds {number!r}. Give whole numbers from 1 up, such as [1, 2, 7].")
        if number > count:
            raise InputError(f"there is no page {number}; the last page is {count}.")
        numbers.add(int(number))
    return sorted(numbers)
