"""The options that `extract` and `export` share: where the results go, and in what form."""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tablegraph.options import DECIMAL_MARKS
from tablegraph_data.errors import UsageError

FORMATS = ("csv", "json", "html", "xlsx", "md", "jsonl", "parquet")
STACKING_FORMATS = ("csv", "xlsx", "jsonl", "parquet")  # one file of these can hold many inputs
_BINARY_FORMATS = ("xlsx", "parquet")
_FORMAT_OF_ENDING = {f".{name}": name for name in FORMATS} | {".htm": "html", ".markdown": "md", ".ndjson": "jsonl"}


@dataclass(frozen=True)
class Destination:
    """Where the results go, and in what form."""

    format: str
    path: Path | None = None  # None is standard output
    is_folder: bool = False
    is_stacked: bool = False  # one file for all inputs
    decimal: str | None = None
    fill_spans: bool = False
    join: bool = False


def add_output_arguments(parser: argparse.ArgumentParser, folder_format: str) -> None:
    """`folder_format` is the default for a folder of results."""
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="PATH", help="a file, whose ending sets the format, or a folder (default: print)")
    add("--format", choices=FORMATS, type=str.lower, help=f"default: csv when printing, {folder_format} in a folder")
    add("--join", action="store_true", help="join a table that runs over several pages")
    add("--decimal", choices=DECIMAL_MARKS, metavar=".|,", help="the decimal mark (default: as the document shows)")
    add("--fill-spans", action="store_true", help="repeat a spanning cell's text in each slot that it covers")
    parser.set_defaults(folder_format=folder_format)


def format_of(path: Path) -> str | None:
    """By its ending, in any letter case."""
    return _FORMAT_OF_ENDING.get(path.suffix.lower())


def chosen_destination(args: argparse.Namespace, is_many: bool) -> Destination:
    """Raises UsageError where -o and --format cannot serve for these inputs."""
    path = None if args.output in (None, "-") else Path(args.output)
    is_folder = path is not None and _means_folder(args.output, is_many)
    if path is None:
        format = _printed_format(args.format, is_many)
    else:
        format = (args.format or args.folder_format) if is_folder else _file_format(path, args.format)
    is_stacked = is_many and not is_folder
    if is_stacked and format not in STACKING_FORMATS:
        raise UsageError(
            f"one {format} file cannot hold several inputs. Name a folder, such as -o results/, or a file that ends "
            f"in .{', .'.join(STACKING_FORMATS)}."
        )
    if format == "parquet" and not find_spec("pyarrow"):
        raise UsageError('Parquet needs pyarrow. In the project\'s folder, run: pip install ".[parquet]"')
    return Destination(format, path, is_folder, is_stacked, args.decimal, args.fill_spans, args.join)


def _means_folder(output: str, is_many: bool) -> bool:
    path = Path(output)
    if path.is_dir() or output.endswith(("/", os.sep)):
        return True
    return not path.exists() and (not format_of(path) if is_many else not path.suffix)


def _printed_format(format: str | None, is_many: bool) -> str:
    if is_many and not format:
        raise UsageError("there are several inputs. Name a folder for their results with -o, or one file: -o all.xlsx.")
    if sys.stdout is None:
        raise UsageError("standard output is closed. Name a file with -o.")
    if format in _BINARY_FORMATS and sys.stdout.isatty():
        raise UsageError(f"{format} cannot be shown in a terminal. Write it with -o FILE.{format}.")
    return format or "csv"


def _file_format(path: Path, format: str | None) -> str:
    ending = format_of(path)
    if ending and format not in (None, ending):
        raise UsageError(f"-o {path} asks for {ending}, but --format asks for {format}. Change one of them.")
    if chosen := ending or format:
        return chosen
    raise UsageError(f"-o {path} names no format. End it in .{', .'.join(FORMATS)}, or add --format.")
