"""`tablegraph extract`: its options, and what they say about where the results go."""

from __future__ import annotations

import argparse
import atexit
import gc
import logging
import os
import re
import sys
from collections import deque
from contextlib import closing, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from tablegraph.batch.destination import add_output_arguments, chosen_destination, format_of
from tablegraph.hints import MIN_CONFIDENCE
from tablegraph.machine import core_count
from tablegraph.options import BUILTIN_ENGINE, OCR_MODES, PASSWORD_VARIABLE, checked_hints, chosen_password
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph.batch.inputs import Input
    from tablegraph.batch.jobs import Reading

_LIBRARY_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="an image, a PDF, a folder, or - for standard input")
    add_output_arguments(parser, folder_format="json")

    add = parser.add_argument_group("where the tables are").add_argument
    add("--pages", type=_page_ranges, metavar="1-3,7", help="the pages to read, counted from 1 (default: all)")
    add("--cropped", action="store_true", help="each image is exactly one table, so search for none")
    add(
        "--area",
        action="append",
        metavar="[PAGE:]x0,y0,x1,y1",
        help="a table's box in pixels or PDF points; repeatable",
    )
    add("--columns", metavar="x1,x2,...", help="the borders between its columns, in the same units")
    add("--min-confidence", type=float, default=MIN_CONFIDENCE, metavar="X", help="of a table (default: %(default)s)")

    add = parser.add_argument_group("reading").add_argument
    add("--password", metavar="TEXT", help=f"that of encrypted PDFs (default: the variable {PASSWORD_VARIABLE})")
    add("--ocr", choices=OCR_MODES, type=str.lower, default="auto", help="when to read a PDF's pixels (default: auto)")
    add("--ocr-engine", choices=(BUILTIN_ENGINE, "tesseract"), type=str.lower, default=BUILTIN_ENGINE)
    add("--language", metavar="CODE", help="the language for the OCR engine")
    add("--words", type=Path, metavar="PATH", help="your own OCR (JSON, TSV, hOCR, ALTO): a file, or a folder of them")
    add("--model", type=Path, action="append", metavar="PATH", help="a run folder or its model.onnx; one for each task")

    add = parser.add_argument_group("running").add_argument
    add("--report", type=Path, metavar="FILE.html", help="also write a page that shows each scan beside its table")
    add("--threads", type=_positive, metavar="N", help="the number of cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="read the pages on this Dask cluster")


def run(args: argparse.Namespace) -> int:
    for name in _LIBRARY_THREAD_SETTINGS:  # --threads shares out the cores; these pools would only fight over them
        os.environ.setdefault(name, "1")
    atexit.register(gc.freeze)  # collecting the libraries' objects at exit would take an eighth of a short run

    from tablegraph.batch.files import OutputFiles
    from tablegraph.batch.run import Batch
    from tablegraph.batch.saving import Saver

    reading = _reading(args)
    is_many = len(args.inputs) > 1 or (args.inputs != ["-"] and Path(args.inputs[0]).is_dir())
    is_report_only = is_many and args.report and not (args.output or args.format)
    destination = None if is_report_only else chosen_destination(args, is_many)
    if args.report and format_of(args.report) != "html":
        raise UsageError(f"--report {args.report} does not end in .html. Name the page to write, such as report.html.")
    inputs = _inputs(args)
    files = OutputFiles(path for item in inputs for path in (item.path, item.words) if path)
    if args.report:
        files.claim(args.report, "--report")
    saver = destination and Saver(destination, inputs, files, lambda: _settings(reading, args.pages))

    # The report shows every input, so with it none is skipped.
    pending = [item for item in inputs if not (saver and saver.is_current(item)) or args.report]
    batch = Batch(pending, reading, args.threads or core_count(), args.pages, args.scheduler)
    with TemporaryFile() if args.report else nullcontext() as store, closing(batch.results()) as results:
        if store:
            from tablegraph.writers.report import Report

            batch.report = Report(store)
        if saver:
            saver.save(results)
        deque(results, maxlen=0)  # reads the inputs where the report is the only output
        if batch.report:
            with files.writing(args.report) as file:
                batch.report.write(file)
    return _sum_up(inputs, pending)


def _reading(args: argparse.Namespace) -> Reading:
    from tablegraph.batch.jobs import Reading

    models = tuple(path.absolute() if args.scheduler else path for path in args.model or ())
    hints = checked_hints(args.cropped, args.area, args.columns, args.ocr, args.min_confidence)
    return Reading(models, hints, args.ocr_engine, args.language, chosen_password(args.password), bool(args.report))


def _inputs(args: argparse.Namespace) -> list[Input]:
    from tablegraph.batch.inputs import find_inputs, standard_input

    if args.words and not args.words.exists():
        raise InputError(f"--words {args.words} does not exist. Check the path.")
    if args.inputs == ["-"]:
        return [standard_input(args.words)]
    if "-" in args.inputs:
        raise UsageError("- stands for standard input, and cannot be mixed with files. Read it in a call of its own.")
    inputs = find_inputs([*map(Path, args.inputs)], args.words)
    if args.words and len(inputs) > 1 and not args.words.is_dir():
        raise UsageError(f"--words is one file, but there are {len(inputs)} inputs. Give a folder of <stem>.* files.")
    return inputs


def _settings(reading: Reading, pages: list[range] | None) -> str:
    """All that decides the tables of a given input."""
    from tablegraph.batch.fingerprint import models_digest, program_digest

    program = program_digest(), models_digest(reading.models)
    return repr((program, reading.hints, reading.ocr_engine, reading.language, pages))


def _sum_up(inputs: list[Input], pending: list[Input]) -> int:
    """The exit status."""
    failures = sum(1 for item in pending if item.problem)
    if skipped := len(inputs) - len(pending):
        logger.info("Skipped %d of %d inputs, whose results are current.", skipped, len(inputs))
    if len(inputs) > 1 and pending:
        logger.info("Read %d of %d inputs.", len(pending) - failures, len(pending))
    return 1 if failures else 0


def _page_ranges(text: str) -> list[range]:
    ranges = []
    for part in text.strip(", ").split(","):
        match = re.fullmatch(r"\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?", part)
        if match:
            first, dash, last = match.groups()
            ranges.append(range(int(first), int(last or (sys.maxsize if dash else first)) + 1))
        if not match or not 0 < ranges[-1].start < ranges[-1].stop:
            raise argparse.ArgumentTypeError(f"{part!r} is no page or rising range. Count from 1, as in 1-3,7,10-")
    return ranges


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, but found {text!r}")
    return int(text)
