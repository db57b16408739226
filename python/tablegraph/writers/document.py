"""The tables of one input, with what the writers need to know about them as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from tablegraph_data.errors import InputError
from tablegraph_data.table import Table

if TYPE_CHECKING:
    from tablegraph.io.documents import Source


class Tables(Protocol):
    """A list, or tables that wait on disk."""

    def __iter__(self) -> Iterator[Table]: ...

    def __len__(self) -> int: ...


@dataclass
class DocumentTables:
    """The tables, and all else that decides how they are written."""

    tables: Tables
    name: str = ""  # of the input, where each row says its file
    decimal: str | None = None  # the decimal mark, if the user gave it
    source: Source | None = None
    password: str | None = field(default=None, repr=False)
    pages: list[int] | None = None  # those that were read, if not all
    is_corrected: bool = False
    votes: Counter[str] | None = None  # for each decimal mark; counted at first need

    def placed_tables(self) -> Iterator[tuple[str, Table]]:
        """Each with a heading such as "Page 3 (2)". A number of ours would be mistaken for the one in its caption."""
        on_page: Counter[int] = Counter()
        for table in self.tables:
            on_page[table.page] += 1
            yield f"Page {table.page}" + f" ({on_page[table.page]})" * (on_page[table.page] > 1), table

    def running_text(self) -> Iterator[str]:
        """That of each page of a PDF, if the file is still there."""
        if self.source is not None:
            from tablegraph.io.preview import running_text

            with suppress(InputError):
                yield from running_text(self.source, self.password)
