"""`tablegraph evaluate`: score a model on labelled tables, and show the worst of them."""

from __future__ import annotations

import argparse
import json
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph_data.atomic import write_atomically
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph_data.table import Example, Table

logger = logging.getLogger(__name__)

SYNTHETIC_COUNT = 200
SEED_LIMIT = 2**31  # training and its validation draw their tables from seeds far above


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a labelled data set, or `synthetic` for fresh generated tables")
    parser.add_argument("--model", metavar="PATH", help="a run folder or its model.onnx (default: the shipped model)")
    parser.add_argument("--ocr", action="store_true", help="read the words from the pixels, not from the labels")
    parser.add_argument(
        "--report", metavar="FILE.html", type=Path, help="the page of the worst tables (default: a new temporary file)"
    )
    parser.add_argument(
        "--count", metavar="N", type=int, help=f"score the first N (default: all, or {SYNTHETIC_COUNT} synthetic)"
    )
    synthetic = parser.add_argument_group("synthetic tables")
    synthetic.add_argument("--config", metavar="FILE", type=Path, help="take the generator's settings from this config")
    synthetic.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="override a config setting")
    synthetic.add_argument("--seed", metavar="N", type=int, help="the seed of the first table (default: 0)")


def run(args: argparse.Namespace) -> int:
    _check_arguments(args)

    from tqdm import tqdm

    from tablegraph.evaluation.scoring import Scoreboard
    from tablegraph.evaluation.worst_page import worst_page

    count, example_at = _synthetic_examples(args) if args.data == "synthetic" else _stored_examples(args)
    predict = _predictor(args)
    scoreboard = Scoreboard(with_cliques=not args.ocr)
    for index in tqdm(range(count), unit="table", disable=None, leave=False):
        try:
            example = example_at(index)
        except InputError as error:
            logger.warning("skipped: %s", error)
        else:
            scoreboard.add(example, predict(example))
    if not scoreboard.tables:
        raise InputError(f"{args.data} has no usable table.\n`tablegraph check {args.data}` lists its problems.")

    skipped = count - scoreboard.tables
    print(json.dumps(scoreboard.summary() | {"skipped": skipped}), flush=True)
    _write_report(args.report, worst_page(scoreboard).encode(errors="replace"))
    return 1 if skipped else 0


def _check_arguments(args: argparse.Namespace) -> None:
    if args.count is not None and args.count < 1:
        raise UsageError(f"--count is {args.count}; give 1 or more.")
    if args.data != "synthetic" and (args.config or args.set or args.seed is not None):
        raise UsageError(
            "--config, --set and --seed describe generated tables; give `synthetic` as DATA, or drop them."
        )
    if args.set and not args.config:
        raise UsageError("--set changes a config's settings; name that config with --config.")
    if not 0 <= (args.seed or 0) < SEED_LIMIT:
        raise UsageError(f"--seed is {args.seed}; give 0 to {SEED_LIMIT - 1}, as training uses higher seeds.")
    if args.report and (args.report.suffix.lower() not in (".html", ".htm") or args.report.is_dir()):
        raise UsageError(f"--report is {args.report}; give the name of a file that ends in .html.")
    if args.report:
        args.report.parent.mkdir(parents=True, exist_ok=True)


def _synthetic_examples(args: argparse.Namespace) -> tuple[int, Callable[[int], Example]]:
    from tablegraph.config import load_config
    from tablegraph_data.generator.settings import GeneratorConfig

    settings = load_config(args.config, args.set).generator if args.config else GeneratorConfig()

    from tablegraph_data.generator.generate import Generator

    generator = Generator(settings)
    return args.count or SYNTHETIC_COUNT, lambda index: generator.generate((args.seed or 0) + index)


def _stored_examples(args: argparse.Namespace) -> tuple[int, Callable[[int], Example]]:
    from tablegraph.ocr import WordReader
    from tablegraph_data.sources import open_source

    source = open_source(Path(args.data), WordReader().read)
    return min(len(source), args.count or len(source)), source.__getitem__


def _predictor(args: argparse.Namespace) -> Callable[[Example], Table]:
    from tablegraph import Extractor
    from tablegraph.evaluation.words import given_words
    from tablegraph.structure import StructureModel
    from tablegraph_data.table import Table

    if args.ocr:
        extractor = Extractor(args.model)
        return lambda example: next(iter(extractor.extract(example.image, cropped=True)), Table())
    model = StructureModel(args.model)
    return lambda example: model.predict(example.image, given_words(example.table))


def _write_report(path: Path | None, page: bytes) -> None:
    if path is None:
        with tempfile.NamedTemporaryFile(prefix="tablegraph-worst-", suffix=".html", delete=False) as file:
            file.write(page)
        path = Path(file.name)
    else:
        write_atomically(path, page)
    logger.info("The worst tables: %s", path)
