"""The Python API: from a file, its bytes or an array to tables."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

from tablegraph.ocr import WordReader
from tablegraph.pages.documents import Source, open_document
from tablegraph.pages.page_reader import PageReader
from tablegraph.result import Table
from tablegraph.structure import StructureModel
from tablegraph.word_files import WordSource, load_words
from tablegraph_data.errors import InputError, UsageError


class Extractor:
    """Loads the models once and reads any number of inputs with them.

    `model` is a run folder or its model.onnx; the default is the shipped model.
    """

    def __init__(self, model: str | Path | None = None, threads: int = 1) -> None:
        if not isinstance(threads, Integral) or threads < 1:
            raise UsageError(f"threads is {threads!r}. Give a whole number from 1 up.")
        self._pages: PageReader = PageReader(StructureModel(model, threads), WordReader(threads))

    def extract(
        self,
        source: Source,
        words: WordSource | None = None,
        cropped: bool = False,
        pages: int | Iterable[int] | None = None,
        join: bool = False,
    ) -> list[Table]:
        """Every table of an image or a PDF, given as a path, as bytes or as a NumPy image, in page order.

        `words` replaces OCR and the text layer: a file, or a list such as [{"text": "Total", "box": [4, 9, 52, 21]}].
        `cropped` says that each page is exactly one table. `pages` counts from 1. `join` makes one table of a table
        that runs over several pages.
        """
        word_file = None if words is None else load_words(words)
        tables = []
        with open_document(source) as document:
            for number in _page_numbers(pages, document.page_count):
                page = document.page(number)
                given = None
                if word_file:
                    given = word_file.for_page(number, *page.size, image=page.image, rescale=page.is_pdf)
                tables += [Table(**vars(table)) for table in self._pages.read(page, given, cropped)]
        if join:
            from tablegraph.pages.joining import join_tables  # its imports would slow every start

            return join_tables(tables)
        return tables


def extract(
    source: Source,
    words: WordSource | None = None,
    cropped: bool = False,
    pages: int | Iterable[int] | None = None,
    join: bool = False,
    *,
    model: str | Path | None = None,
    threads: int = 1,
) -> list[Table]:
    """`Extractor.extract`, for a single input. For many, an Extractor saves loading the models each time."""
    return Extractor(model, threads).extract(source, words, cropped, pages, join)


def _page_numbers(pages: int | Iterable[int] | None, count: int) -> Iterable[int]:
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
