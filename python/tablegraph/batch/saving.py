"""Takes each input's tables to the destination, and says what the file itself will not show."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path
from typing import IO

from tablegraph.batch.destination import Destination
from tablegraph.batch.files import OutputFiles, printing, require_writable
from tablegraph.batch.folder import ResultFolder
from tablegraph.batch.inputs import Input
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.doubts import bracketed_asides, stray_texts, undecided_figures, unsure_cells
from tablegraph.writers.formats import write_stacked, write_tables
from tablegraph.writers.grid import with_spans_filled
from tablegraph.writers.spool import Spool
from tablegraph_data.errors import InputError
from tablegraph_data.table import Table

_FORMATS_WITH_NUMBERS = ("xlsx", "parquet")

logger = logging.getLogger(__name__)


class Saver:
    """Refuses a destination that cannot be written as soon as it is made.

    `settings` gives the text of all that decides how the inputs are read, by which a folder's results are current.
    """

    def __init__(
        self, destination: Destination, inputs: list[Input], files: OutputFiles, settings: Callable[[], str] = str
    ) -> None:
        self._destination, self._files = destination, files
        self._folder = None
        if destination.path and destination.is_folder:
            require_writable(destination.path)
            form = replace(destination, path=None)
            self._folder = ResultFolder(destination.path, form.format, f"{settings()} {form}", inputs, files)
        elif destination.path:
            files.claim(destination.path, "-o")

    def is_current(self, item: Input) -> bool:
        """Whether reading the input again would give the result that is in the folder."""
        try:
            return self._folder is not None and not item.problem and self._folder.is_current(item)
        except OSError:  # reading it will say what is wrong
            return False

    def save(self, results: Iterable[tuple[Input, DocumentTables]]) -> None:
        """Takes one at a time. Where an input's own file in a folder cannot be written, that becomes its problem."""
        finished = self._finished(results)
        if self._folder:
            for item, document in finished:
                try:
                    self._folder.save(item, document)
                except (InputError, OSError) as error:
                    item.problem = f"{item.path}: the result was not saved: {error}"
            return
        documents = (document for _, document in finished)
        for first in documents:  # if every input fails, an earlier result stays
            with self._one_file(self._destination.path) as file:
                if self._destination.is_stacked:
                    write_stacked(itertools.chain([first], documents), self._destination.format, file)
                else:
                    write_tables(first, self._destination.format, file)

    def _one_file(self, path: Path | None) -> AbstractContextManager[IO[bytes]]:
        return self._files.writing(path) if path else printing()

    def _finished(self, results: Iterable[tuple[Input, DocumentTables]]) -> Iterator[tuple[Input, DocumentTables]]:
        destination = self._destination
        for item, document in results:
            document.decimal = destination.decimal
            if destination.join:
                from tablegraph.postprocess.joining import join_tables

                document.tables = join_tables(list(document.tables))
            if destination.format != "json":  # which has every confidence, and keeps its spans as it is a label too
                self._tell_doubts(document)
            with closing(Spool[Table]()) as filled:
                if destination.fill_spans and destination.format != "json":
                    for table in document.tables:
                        filled.append(with_spans_filled(table))
                    document.tables = filled
                yield item, document

    def _tell_doubts(self, document: DocumentTables) -> None:
        messages = [unsure_cells(document)]
        if self._destination.format in _FORMATS_WITH_NUMBERS:
            from tablegraph.writers.numbers import find_numbers  # only these formats should pay for Babel

            undecided, asides, strays = [], [], []
            for table in document.tables:
                numbers = find_numbers(table, document)
                undecided += numbers.undecided
                asides += numbers.asides
                strays += numbers.strays
            messages += [undecided_figures(undecided, "--decimal . or --decimal ,"), bracketed_asides(asides)]
            if self._destination.format == "xlsx":  # Parquet makes such a column text, and says so
                messages.append(stray_texts(strays))
        for message in filter(None, messages):
            logger.warning("%s: %s", document.name, message)
