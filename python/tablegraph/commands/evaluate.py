"""`tablegraph evaluate`: score models on labelled tables and pages, and show the worst of them."""

from __future__ import annotations

import argparse
import json
import logging
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph import Extractor
    from tablegraph.batch.files import OutputFiles
    from tablegraph.evaluation.pages import PageScoreboard
    from tablegraph.evaluation.scoring import Scoreboard
    from tablegraph.models import Model
    from tablegraph_data.table import Example, PageExample, Table

logger = logging.getLogger(__name__)

SYNTHETIC_COUNT = 200
SEED_LIMIT = 2**31  # training and its validation draw their tables from seeds far above


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a labelled data set, or `synthetic` for fresh generated ones")
    parser.add_argument(
        "--model",
        metavar="PATH",
        action="append",
        default=[],
        help="a run folder or its model.onnx; repeat it for other tasks (default: the shipped models)",
    )
    parser.add_argument(
        "--task",
        choices=("structure", "pages"),
        help="score only the cells, or only where tables are found (default: what the labels and --model allow)",
    )
    parser.add_argument("--ocr", action="store_true", help="read the words from the pixels, not from the labels")
    parser.add_argument(
        "--report", metavar="FILE.html", type=Path, help="where to show the worst ones (default: a new temporary file)"
    )
    parser.add_argument(
        "--count", metavar="N", type=int, help=f"score the first N (default: all, or {SYNTHETIC_COUNT} synthetic)"
    )
    synthetic = parser.add_argument_group("synthetic tables and pages")
    synthetic.add_argument("--config", metavar="FILE", type=Path, help="take the generator's settings from this config")
    synthetic.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="override a config setting")
    synthetic.add_argument("--seed", metavar="N", type=int, help="the seed of the first one (default: 0)")


def run(args: argparse.Namespace) -> int:
    _check_arguments(args)

    from tablegraph import Extractor
    from tablegraph.batch.files import OutputFiles, printing
    from tablegraph.evaluation.worst_page import worst_page
    from tablegraph.machine import one_blas_thread
    from tablegraph.models import open_models
    from tablegraph_data.cache import no_new_cache

    files = OutputFiles()
    if args.report:
        files.claim(args.report, "--report")
    task, extractor = _task(args, open_models(args.model)), Extractor(args.model)
    skipped: Counter[str] = Counter()
    with no_new_cache(), one_blas_thread():
        examples, pages = _synthetic(args, task) if args.data == "synthetic" else _stored(args, task, skipped)
        table_scores, page_scores = _score_tables(examples, extractor, args.ocr), _score_pages(pages, extractor)
    if not table_scores.tables and not page_scores.counts:
        unit = "page" if task == "pages" else "table"
        raise InputError(f"{args.data} has no usable {unit}.\n`tablegraph check {args.data}` lists its problems.")

    with printing() as output:
        output.write(json.dumps(_summary(table_scores, page_scores) | {"skipped": skipped.total()}).encode() + b"\n")
    _write_report(worst_page(table_scores, page_scores).encode(errors="replace"), args.report, files)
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
    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--report is {args.report}; give the name of a file that ends in .html.")


def _task(args: argparse.Namespace, models: dict[str, Model]) -> str | None:
    """What to score: what was asked for, or else what the given models do. None leaves it to the labels."""
    task: str | None = args.task or ("pages" if set(models) == {"pages"} else None)
    if "text" in models and not args.ocr and task != "pages":
        raise UsageError(f"{models['text'].path} is a recogniser, which the labels' words leave idle. Add --ocr.")
    if "pages" in models and task == "structure":
        raise UsageError(f"{models['pages'].path} is a table finder, which --task structure leaves idle. Drop one.")
    return task


def _synthetic(args: argparse.Namespace, task: str | None) -> tuple[Iterable[Example], Iterable[PageExample]]:
    from tqdm import trange

    from tablegraph.config import load_config
    from tablegraph_data.generator.generate import Generator
    from tablegraph_data.generator.settings import GeneratorConfig

    settings = load_config(args.config, args.set).generator if args.config else GeneratorConfig()
    first = args.seed or 0
    seeds = trange(first, first + (args.count or SYNTHETIC_COUNT), disable=None, leave=False)
    if task == "pages":
        from tablegraph_data.generator.pages.generate import PageGenerator

        return (), map(PageGenerator(settings).generate, seeds)
    return map(Generator(settings).generate, seeds), ()


def _stored(
    args: argparse.Namespace, task: str | None, skipped: Counter[str]
) -> tuple[Iterable[Example], Iterable[PageExample]]:
    from tablegraph.ocr import open_ocr
    from tablegraph_data.sources import open_tables_and_pages

    tables, pages = open_tables_and_pages(Path(args.data), open_ocr().read, task)
    return (
        (loaded.example for loaded in tables.usable(skipped, args.count)),
        (loaded.example for loaded in pages.usable(skipped, args.count)),
    )


def _score_tables(examples: Iterable[Example], extractor: Extractor, from_pixels: bool) -> Scoreboard:
    from tablegraph.evaluation.scoring import Scoreboard
    from tablegraph.evaluation.words import given_words
    from tablegraph_data.table import Table

    scoreboard = Scoreboard(with_cliques=not from_pixels)
    for example in examples:
        if from_pixels:
            predicted = next(iter(_extracted(extractor, example, cropped=True)), Table())
        else:
            predicted = extractor.pipeline().structure.predict(example.image, given_words(example.table))
        scoreboard.add(example, predicted)
    return scoreboard


def _score_pages(pages: Iterable[PageExample], extractor: Extractor) -> PageScoreboard:
    """Through all of extraction, as reading a table may still trim it, or show that it is none."""
    from tablegraph.evaluation.pages import PageScoreboard

    scoreboard = PageScoreboard()
    for page in pages:
        scoreboard.add(page, [table.box for table in _extracted(extractor, page, cropped=False) if table.box])
    return scoreboard


def _extracted(extractor: Extractor, example: Example | PageExample, *, cropped: bool) -> Sequence[Table]:
    """An image that extraction refuses is scored as one in which nothing was found."""
    try:
        return extractor.extract(example.image, cropped=cropped)
    except InputError as error:
        logger.warning("%s: %s", example.origin, error)
        return []


def _summary(tables: Scoreboard, pages: PageScoreboard) -> dict[str, object]:
    summary: dict[str, object] = {**tables.summary()} if tables.tables else {}
    if categories := tables.by_category():
        summary["categories"] = categories
    return summary | pages.summary() if pages.counts else summary


def _write_report(page: bytes, path: Path | None, files: OutputFiles) -> None:
    if path is None:
        with tempfile.NamedTemporaryFile(prefix="tablegraph-worst-", suffix=".html", delete=False) as temporary:
            temporary.write(page)
        path = Path(temporary.name)
    else:
        with files.writing(path) as file:
            file.write(page)
    logger.info("The worst results: %s", path)
