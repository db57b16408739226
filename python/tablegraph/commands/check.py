"""`tablegraph check`: every problem in a data set, then its statistics."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablegraph_data.problems import Problem
    from tablegraph_data.summary import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a folder, a data file or a list of paths")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from tablegraph.config import TrainingConfig
    from tablegraph_data.summary import Summary

    summary, count = Summary(), 0
    for path in args.data:
        for problem in _problems(path, summary):
            count += 1
            label = "repaired: " if problem.repaired else "error: "
            text = label + str(problem).replace("\n", "\n" + " " * len(label))
            encoding = sys.stdout.encoding or "utf-8"  # file names need not be valid in it
            tqdm.write(text.encode(encoding, "backslashreplace").decode(encoding))
    print(
        *([""] if count else []),
        *summary.lines(TrainingConfig.model_fields["max_words"].default),
        "",
        f"problems: {count:,}",
        sep="\n",
    )
    return 1 if count else 0


def _problems(path: Path, summary: Summary) -> Iterator[Problem]:
    from tqdm import trange

    from tablegraph_data.problems import DataError
    from tablegraph_data.sources import Source
    from tablegraph_data.sources.discovery import discover

    findings = discover(path)
    yield from findings.missing + findings.left_out
    source = Source(path, findings)
    for number in trange(len(source), desc=path.name, unit=" tables", disable=None, leave=False):
        try:
            loaded = source.examine(number)
        except DataError as error:
            summary.unusable += 1
            yield from error.problems
        else:
            summary.add(loaded.example)
            yield from loaded.repairs
