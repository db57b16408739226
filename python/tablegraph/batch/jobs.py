"""The reading itself, in pieces that can run in another process and that return their failure rather than raise it."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.batch.inputs import Input
from tablegraph.hints import Hints
from tablegraph_data.errors import InputError
from tablegraph_data.table import Table

if TYPE_CHECKING:
    from tablegraph.io.word_files import WordFile
    from tablegraph.pipeline import Pipeline
    from tablegraph.writers.report import Section


@dataclass(frozen=True)
class Reading:
    """How every page of a batch is read."""

    models: tuple[Path, ...]
    hints: Hints
    ocr_engine: str
    language: str | None
    password: str | None = field(repr=False)
    for_report: bool
    threads: int = 1
    run: str = field(default_factory=lambda: os.urandom(8).hex())  # files may change between two runs in one process


@dataclass
class Outcome:
    """What a job sends back."""

    page_count: int = 0
    tables: list[Table] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    messages: list[tuple[int, str]] = field(default_factory=list)  # logging level and text
    problem: str | None = None


class _Collector(logging.Handler):
    def __init__(self, messages: list[tuple[int, str]]) -> None:
        super().__init__()
        self._messages = messages

    def emit(self, record: logging.LogRecord) -> None:
        self._messages.append((record.levelno, record.getMessage()))


@contextmanager
def _outcome_of(path: Path) -> Iterator[Outcome]:
    """Takes in the block's messages and failure, which the main process prints in order and with the input's name."""
    outcome = Outcome()
    logger = logging.getLogger("tablegraph")
    handlers, logger.handlers = logger.handlers, [_Collector(outcome.messages)]
    logger.setLevel(logging.INFO)
    try:
        yield outcome
    except InputError as error:
        outcome.problem = str(error)
    except MemoryError:
        outcome.problem = f"{path} needs more memory than is free. Lower --threads, or scale the scan down."
    except Exception as error:  # whatever one file provokes, the others are still read
        outcome.problem = f"{path} could not be read ({type(error).__name__}: {error})."
    finally:
        logger.handlers = handlers


def count_pages(password: str | None, item: Input) -> Outcome:
    """Also finds out whether the input can be opened at all."""
    from tablegraph.io.preview import page_count

    with _outcome_of(item.path) as outcome:
        outcome.problem = item.problem
        outcome.page_count = 0 if item.problem else page_count(item.source, password)
    return outcome


def read_pages(reading: Reading, job: tuple[Input, list[int]]) -> Outcome:
    """The tables on some pages of one input."""
    item, pages = job
    if item.problem:  # an earlier page failed, so these would be thrown away
        return Outcome()
    pipeline = _pipeline(reading)  # a bad model or a missing engine is no fault of this input: it ends the run
    with _outcome_of(item.path) as outcome:
        words = _words(item.words, reading.run) if item.words else None
        outcome.tables = [*pipeline.read_document(item.source, reading.hints, words, pages, reading.password)]
        if reading.for_report:
            outcome.sections = _sections(item.source, outcome.tables, reading.password)
    return outcome


def death(item: Input) -> Outcome:
    """The outcome of a job that keeps killing its worker."""
    return Outcome(
        problem=f"{item.path} stopped the process that was reading it: memory ran out, or the file is damaged. "
        "Scale it down, or save it again."
    )


@lru_cache(maxsize=1)
def _pipeline(reading: Reading) -> Pipeline:
    from tablegraph.extractor import Extractor  # a main process that only hands out work never loads the models

    return Extractor(reading.models, reading.threads).pipeline(reading.ocr_engine, reading.language)


@lru_cache(maxsize=1)  # a long document is many jobs with one file of words
def _words(path: Path, run: str) -> WordFile:
    from tablegraph.io.word_files import load_words

    return load_words(path)


def _sections(source: Path | bytes, tables: list[Table], password: str | None) -> list[Section]:
    from tablegraph.io.preview import page_image
    from tablegraph.writers.report import draw_section

    image_of_page = lru_cache(maxsize=1)(page_image)
    return [draw_section(table, *image_of_page(source, table.page, password)) for table in tables]
