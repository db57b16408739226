"""`tablegraph check`: every problem in a data set, then its statistics."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablegraph_data.problems import Move, Problem
    from tablegraph_data.summary import PageSummary, TableSummary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a folder, a data file or a list of paths")


def run(args: argparse.Namespace) -> int:
    from tablegraph.config import TrainingConfig
    from tablegraph_data.cache import no_new_cache
    from tablegraph_data.problems import Move
    from tablegraph_data.summary import PageSummary, TableSummary

    tables, pages = TableSummary(), PageSummary()
    problems = moves = 0
    with no_new_cache():
        for finding in (finding for path in args.data for finding in _findings(path, tables, pages)):
            if isinstance(finding, Move):
                moves += 1
                _print_finding("moved: ", finding)
            else:
                problems += 1
                _print_finding("repaired: " if finding.repaired else "error: ", finding)
    lines = [""] if problems or moves else []
    if pages.usable or pages.unusable:
        lines += [*pages.lines(), ""]
    if tables.usable or tables.unusable or not pages.usable:
        lines += [*tables.lines(TrainingConfig.model_fields["max_words"].default), ""]
    print(*lines, f"problems: {problems:,}", sep="\n")
    return 1 if problems else 0


def _print_finding(label: str, finding: Problem | Move) -> None:
    from tqdm import tqdm

    text = label + str(finding).replace("\n", "\n" + " " * len(label))
    encoding = sys.stdout.encoding or "utf-8"  # file names need not be valid in it
    tqdm.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _findings(path: Path, tables: TableSummary, pages: PageSummary) -> Iterator[Problem | Move]:
    from tablegraph_data.problems import DataError
    from tablegraph_data.sources import PageSource, Source
    from tablegraph_data.sources.discovery import discover

    found = discover(path).without_cropped_pages()
    yield from found.missing + found.left_out
    passes: list[tuple[Source | PageSource, Any]] = [(Source(path, found), tables), (PageSource(path, found), pages)]
    errors: set[Problem] = set()  # a bad label spoils both its tables and its pages, and is reported once
    for source, summary in passes:
        for number in source.numbers():
            try:
                loaded = source.examine(number)
            except DataError as error:
                summary.unusable += 1
                yield from (problem for problem in error.problems if problem not in errors)
                errors.update(error.problems)
            else:
                summary.add(loaded)
                yield from loaded.repairs
                yield from loaded.moves
