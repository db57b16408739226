"""`tablegraph extract`: its options, and what they say about where the results go."""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.hints import MIN_CONFIDENCE
from tablegraph.machine import core_count
from tablegraph.options import BUILTIN_ENGINE, OCR_MODES, PASSWORD_VARIABLE, checked_hints, chosen_password
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph.batch.saving import Destination

FORMATS = ("csv", "json", "html", "xlsx", "md")
_FORMAT_OF_ENDING = {f".{name}": name for name in FORMATS} | {".htm": "html", ".markdown": "md"}
_READING_OPTIONS = ("cropped", "area", "columns", "min_confidence", "ocr", "ocr_engine", "language")
_LIBRARY_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="an image, a PDF or a folder of them")
    add("-o", "--output", metavar="PATH", help="a file, whose ending sets the format, or a folder (default: print)")
    add("--format", choices=FORMATS, type=str.lower, help="default: csv when printing, json in a folder")
    add("--words", type=Path, metavar="PATH", help="your own OCR (JSON, TSV, hOCR, ALTO): a file, or a folder of them")
    add("--cropped", action="store_true", help="each image is exactly one table, so search for none")
    add("--join", action="store_true", help="join a table that runs over several pages")
    add("--model", type=Path, action="append", metavar="PATH", help="a run folder or its model.onnx; one a task")
    add("--area", action="append", metavar="[PAGE:]x0,y0,x1,y1", help="a table is here; may be repeated")
    add("--columns", metavar="x1,x2,...", help="the borders between columns, in the units of result boxes")
    add("--min-confidence", type=float, default=MIN_CONFIDENCE, metavar="X", help="leave out tables that are less sure")
    add("--password", metavar="TEXT", help=f"that of encrypted PDFs (default: the variable {PASSWORD_VARIABLE})")
    add("--ocr", choices=OCR_MODES, type=str.lower, default="auto", help="when to read a PDF's pixels (default: auto)")
    add("--ocr-engine", choices=(BUILTIN_ENGINE, "tesseract"), type=str.lower, default=BUILTIN_ENGINE)
    add("--language", metavar="CODE", help="the language for the OCR engine")
    add("--pages", type=_page_ranges, metavar="1-3,7", help="the pages to read, counted from 1 (default: all)")
    add("--threads", type=_positive, metavar="N", help="the number of cores to use (default: all)")
    add("--report", type=Path, metavar="FILE.html", help="also write a page that shows each scan beside its table")


def run(args: argparse.Namespace) -> int:
    for name in _LIBRARY_THREAD_SETTINGS:  # --threads shares out the cores; these pools would only fight over them
        os.environ.setdefault(name, "1")

    from tablegraph.batch.inputs import find_inputs
    from tablegraph.batch.jobs import Reading
    from tablegraph.batch.run import Batch
    from tablegraph.batch.saving import Saver

    checked_hints(args.cropped, args.area, args.columns, args.ocr, args.min_confidence)
    is_many = len(args.inputs) > 1 or args.inputs[0].is_dir()
    destination = _destination(args, is_many)
    if args.report and _FORMAT_OF_ENDING.get(args.report.suffix.lower()) != "html":
        raise UsageError(f"--report {args.report} does not end in .html. Name the page to write, such as report.html.")
    if args.words and not args.words.exists():
        raise InputError(f"--words {args.words} does not exist. Check the path.")
    inputs = find_inputs(args.inputs, args.words)
    if args.words and len(inputs) > 1 and not args.words.is_dir():
        raise UsageError(f"--words is one file, but there are {len(inputs)} inputs. Give a folder of <stem>.* files.")

    options = {name: getattr(args, name) for name in _READING_OPTIONS}
    reading = Reading(tuple(args.model or ()), options, chosen_password(args.password), for_report=bool(args.report))
    saver = Saver(destination, inputs, args.report)
    failures = Batch(inputs, reading, saver, args.threads or core_count(), args.pages, args.join, args.report).run()
    return 1 if failures else 0


def _destination(args: argparse.Namespace, is_many: bool) -> Destination | None:
    """None where the report is the only output."""
    from tablegraph.batch.saving import Destination

    if args.output in (None, "-"):
        if is_many and args.report and not args.format:
            return None
        if is_many:
            raise UsageError("several inputs or a folder give several results. Name a folder for them with -o.")
        if args.format == "xlsx" and sys.stdout.isatty():
            raise UsageError("a workbook cannot be shown in a terminal. Write it with -o FILE.xlsx.")
        return Destination(args.format or "csv")

    path = Path(args.output)
    ending = _FORMAT_OF_ENDING.get(path.suffix.lower())
    if path.is_dir() or args.output.endswith(("/", os.sep)):
        return Destination(args.format or "json", path, is_folder=True)
    if is_many and (ending or path.exists()):
        raise UsageError(f"-o {path} is a file, but several inputs or a folder need a folder, such as -o results/.")
    if is_many or not (path.suffix or path.exists()):
        return Destination(args.format or "json", path, is_folder=True)
    if ending and args.format not in (None, ending):
        raise UsageError(f"-o {path} asks for {ending}, but --format asks for {args.format}. Change one of them.")
    if not (ending or args.format):
        raise UsageError(f"-o {path} names no format. End it in .{', .'.join(FORMATS)}, or add --format.")
    return Destination(ending or args.format, path)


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
