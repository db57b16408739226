"""Spreads the pages of all inputs over the workers, and gives each input's tables as soon as its last page is read."""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING

from tablegraph.batch import jobs
from tablegraph.batch.inputs import Input
from tablegraph.batch.jobs import Outcome, Reading
from tablegraph.batch.progress import progress_bar
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.spool import Spool
from tablegraph_data.errors import UsageError
from tablegraph_data.table import Table

if TYPE_CHECKING:
    from tablegraph.batch.cluster import Cluster
    from tablegraph.batch.workers import Job, Workers
    from tablegraph.writers.report import Report

_FEWEST_PAGES_FOR_WORKERS = 4  # of a single input; fewer are read before a worker has started
_MOST_PAGES_A_JOB = 8  # a job opens its file once
_JOBS_A_WORKER = 8  # so that the workers finish together

logger = logging.getLogger(__name__)


@dataclass
class Batch:
    """The inputs of one run, and how and where they are read."""

    inputs: list[Input]
    reading: Reading
    cores: int
    pages: list[range] | None = None
    scheduler: str | None = None  # the address of a Dask cluster to use in place of the cores
    report: Report | None = None
    _workers: Workers | Cluster | None = field(init=False, default=None)

    def results(self) -> Generator[tuple[Input, DocumentTables], None, None]:
        """Those of the inputs that could be read, in order. Each lasts until the next is asked for."""
        with ExitStack() as stack:
            stack.callback(lambda: self._workers and self._workers.close())
            if self.inputs and (self.scheduler or len(self.inputs) > 1):
                self._workers = self._start_workers()
            count = partial(jobs.count_pages, self.reading.password)
            counts = self._map(count, map(self._sent, self.inputs), jobs.death)
            page_lists = [self._chosen_pages(*counted) for counted in zip(self.inputs, counts, strict=True)]
            page_total = sum(map(len, page_lists))
            if not self._workers and page_total >= _FEWEST_PAGES_FOR_WORKERS and self.cores > 1:
                self._workers = self._start_workers()
            parts = self._parts(page_lists, page_total)
            outcomes = self._read(parts)

            advance = stack.enter_context(progress_bar(page_total))
            for item, pages, own in zip(self.inputs, page_lists, parts, strict=True):
                with closing(Spool[Table]()) as tables:
                    for outcome, part in zip(islice(outcomes, len(own)), own, strict=True):
                        self._take(item, outcome, tables)
                        advance(len(part))
                    if not item.problem:
                        if not tables:
                            self._tell(item, logging.WARNING, f"{item.path}: no table found.")
                        document = DocumentTables(
                            tables, str(item.path), source=item.source, password=self.reading.password
                        )
                        yield item, replace(document, pages=pages if self.pages else None)
                if item.problem:  # of reading, or of saving
                    self._tell(item, logging.ERROR, item.error_message())

    def _start_workers(self) -> Workers | Cluster:
        if not self.scheduler:
            from tablegraph.batch.workers import Workers

            return Workers(self.cores)
        if not find_spec("distributed"):
            raise UsageError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"')
        from tablegraph.batch.cluster import Cluster

        return Cluster(self.scheduler)

    def _sent(self, item: Input) -> Input:
        """A cluster's workers have working folders of their own."""
        if not self.scheduler or item.content is not None:
            return item
        return replace(item, path=item.path.absolute(), words=item.words and item.words.absolute())

    def _chosen_pages(self, item: Input, counted: Outcome) -> list[int]:
        item.problem = counted.problem
        last = counted.page_count
        if self.pages is None or item.problem:
            return list(range(1, last + 1))
        chosen = [page for page in range(1, last + 1) if any(page in wanted for wanted in self.pages)]
        if not chosen:
            item.problem = f"{item.path} ends at page {last}, before any that --pages names. Pages count from 1."
        elif any(wanted.start > last for wanted in self.pages):
            logger.warning("%s ends at page %d; the later pages in --pages are left out.", item.path, last)
        return chosen

    def _parts(self, page_lists: list[list[int]], page_total: int) -> list[list[list[int]]]:
        """For each input, the pages of each of its jobs."""
        worker_count = self._workers.count if self._workers else 1
        size = min(page_total // (worker_count * _JOBS_A_WORKER) + 1, _MOST_PAGES_A_JOB)
        return [[pages[start : start + size] for start in range(0, len(pages), size)] for pages in page_lists]

    def _read(self, parts: list[list[list[int]]]) -> Iterator[Outcome]:
        threads = max(self.cores // max(sum(map(len, parts)), 1), 1) if self._workers else self.cores
        read = partial(jobs.read_pages, replace(self.reading, threads=1 if self.scheduler else threads))
        work = ((self._sent(item), part) for item, own in zip(self.inputs, parts, strict=True) for part in own)
        return self._map(read, work, lambda job: jobs.death(job[0]))

    def _map(
        self, function: Callable[[Job], Outcome], work: Iterable[Job], on_death: Callable[[Job], Outcome]
    ) -> Iterator[Outcome]:
        return self._workers.map(function, work, on_death) if self._workers else map(function, work)

    def _take(self, item: Input, outcome: Outcome, tables: Spool[Table]) -> None:
        item.problem = item.problem or outcome.problem
        for level, message in outcome.messages:
            logger.log(level, "%s", item.about(message))
        for table in outcome.tables:
            tables.append(table)
        if self.report:
            for section in outcome.sections:
                self.report.add(str(item.path), section)

    def _tell(self, item: Input, level: int, message: str) -> None:
        logger.log(level, "%s", message)
        if self.report:
            self.report.note(message, str(item.path))
