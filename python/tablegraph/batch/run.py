"""Spreads the pages of all inputs over the cores, and saves each input's tables as soon as its last page is read."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, TYPE_CHECKING

from tablegraph.batch import jobs
from tablegraph.batch.inputs import Input
from tablegraph.batch.jobs import Outcome, Reading
from tablegraph.batch.progress import progress_bar
from tablegraph.batch.saving import SPOOL_BYTES, Saver
from tablegraph_data.atomic import atomic_file
from tablegraph_data.errors import InputError
from tablegraph_data.table import Table

if TYPE_CHECKING:
    from tablegraph.batch.workers import Job, Workers
    from tablegraph.writers.report import Report

_FEWEST_PAGES_FOR_WORKERS = 4  # of a single input; fewer are read before a worker has started
_MOST_PAGES_A_JOB = 8  # a job opens its file once
_JOBS_A_WORKER = 8  # so that the workers finish together

logger = logging.getLogger(__name__)


@dataclass
class Batch:
    inputs: list[Input]
    reading: Reading
    saver: Saver
    cores: int
    pages: list[range] | None = None
    join: bool = False
    report_path: Path | None = None
    _stack: ExitStack = field(init=False, default_factory=ExitStack)
    _workers: Workers | None = field(init=False, default=None)
    _report: Report | None = field(init=False, default=None)

    def run(self) -> int:
        """The number of inputs that failed."""
        with self._stack:
            self._stack.callback(jobs.forget_loaded_files)
            self._workers = self._start_workers() if len(self.inputs) > 1 else None
            self._report = self._start_report() if self.report_path else None
            failures = self._read_all()
            if self._report and self.report_path:
                with atomic_file(self.report_path) as file:
                    self._report.write(file)
        if len(self.inputs) > 1:
            logger.info("Read %d of %d inputs.", len(self.inputs) - failures, len(self.inputs))
        return failures

    def _start_workers(self) -> Workers:
        from tablegraph.batch.workers import Workers

        return self._stack.enter_context(closing(Workers(self.cores)))

    def _start_report(self) -> Report:
        from tablegraph.writers.report import Report

        return Report(self._stack.enter_context(TemporaryFile()))

    def _read_all(self) -> int:
        counts = self._map(partial(jobs.count_pages, self.reading.password), self.inputs, jobs.death)
        page_lists = [self._chosen_pages(item, counted) for item, counted in zip(self.inputs, counts, strict=True)]
        page_total = sum(map(len, page_lists))
        if not self._workers and self.cores > 1 and page_total >= _FEWEST_PAGES_FOR_WORKERS:
            self._workers = self._start_workers()
        size = min(page_total // (self.cores * _JOBS_A_WORKER) + 1, _MOST_PAGES_A_JOB)
        parts = [[pages[start : start + size] for start in range(0, len(pages), size)] for pages in page_lists]
        outcomes = self._read([(item, part) for item, own in zip(self.inputs, parts, strict=True) for part in own])

        failures = 0
        with progress_bar(page_total) as advance:
            for item, own in zip(self.inputs, parts, strict=True):
                self._finish(item, _counted(islice(outcomes, len(own)), own, advance))
                if item.problem:
                    failures += 1
                    self._tell(logging.ERROR, "error: " + _about(item, item.problem).replace("\n", "\n       "))
        return failures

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

    def _read(self, work: list[tuple[Input, list[int]]]) -> Iterator[Outcome]:
        threads = max(self.cores // max(len(work), 1), 1) if self._workers else self.cores
        read = partial(jobs.read_pages, replace(self.reading, threads=threads))
        return self._map(read, work, lambda job: jobs.death(job[0]))

    def _map(
        self, function: Callable[[Job], Outcome], work: list[Job], on_death: Callable[[Job], Outcome]
    ) -> Iterator[Outcome]:
        return self._workers.map(function, work, on_death) if self._workers else map(function, work)

    def _finish(self, item: Input, outcomes: Iterable[Outcome]) -> None:
        """Saves the input's tables if all its pages could be read, and otherwise sets its problem."""
        with SpooledTemporaryFile(SPOOL_BYTES) as store:
            count = 0
            for outcome in outcomes:
                item.problem = item.problem or outcome.problem
                for level, message in outcome.messages:
                    logger.log(level, "%s", _about(item, message))
                for table in outcome.tables:
                    pickle.dump(table, store)
                count += len(outcome.tables)
                if self._report:
                    for section in outcome.sections:
                        self._report.add(str(item.path), section)
            if item.problem:
                return
            if count == 0:
                self._tell(logging.WARNING, f"{item.path}: no table found.")
            try:
                self._save(item, _stored_tables(store, count), count)
            except BrokenPipeError:
                raise
            except (InputError, OSError) as error:
                item.problem = f"{item.path}: the result was not saved: {error}"

    def _save(self, item: Input, tables: Iterable[Table], count: int) -> None:
        if self.join:
            from tablegraph.postprocess.joining import join_tables

            joined = join_tables(list(tables))
            tables, count = joined, len(joined)
        self.saver.save(item, tables, count)

    def _tell(self, level: int, message: str) -> None:
        logger.log(level, "%s", message)
        if self._report:
            self._report.note(message)


def _about(item: Input, message: str) -> str:
    return message if item.path.name in message else f"{item.path}: {message}"


def _counted(
    outcomes: Iterable[Outcome], parts: list[list[int]], advance: Callable[[int], object]
) -> Iterator[Outcome]:
    for outcome, pages in zip(outcomes, parts, strict=True):
        advance(len(pages))
        yield outcome


def _stored_tables(store: IO[bytes], count: int) -> Iterator[Table]:
    store.seek(0)
    for _ in range(count):
        yield pickle.load(store)  # our own nameless scratch file
