"""`tablegraph export`: stored results, corrected or not, in any output format."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.batch.destination import add_output_arguments, chosen_destination
from tablegraph.options import chosen_password
from tablegraph_data.errors import InputError

if TYPE_CHECKING:
    from tablegraph.batch.inputs import Input
    from tablegraph.writers.document import DocumentTables

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULT", help="a JSON result, or a folder of them")
    add_output_arguments(parser, folder_format="csv")


def run(args: argparse.Namespace) -> int:
    from tablegraph.batch.files import OutputFiles
    from tablegraph.batch.inputs import find_results
    from tablegraph.batch.saving import Saver

    destination = chosen_destination(args, is_many=len(args.results) > 1 or args.results[0].is_dir())
    found = find_results(args.results)
    files = OutputFiles((item.path for item in found), copies_labels=True)
    inputs = _without_second_readings(found)
    for item in inputs:
        item.made_from = files.record(item.path.parent).input_of(item.path.name)
    Saver(destination, inputs, files).save(_results(inputs))
    return 1 if any(item.problem for item in inputs) else 0


def _without_second_readings(inputs: list[Input]) -> list[Input]:
    """Beside a corrected scan.json, a rerun puts scan.new.json. Taking both would count each row twice."""
    from tablegraph.batch.files import kept_beside

    paths, kept = {item.path for item in inputs}, []
    for item in inputs:
        if (first := kept_beside(item.path)) and first in paths:
            logger.warning("%s is left out, as %s is the corrected result of the same input.", item.path, first.name)
        else:
            kept.append(item)
    return kept


def _results(inputs: list[Input]) -> Iterator[tuple[Input, DocumentTables]]:
    from tablegraph.result import stored_document

    for item in inputs:
        try:
            if not item.problem:
                document = stored_document(item.path)
                document.source, document.password = item.made_from, chosen_password(None)
                document.name = str(_as_typed(item.made_from) if item.made_from else item.path)
                if not document.tables:
                    logger.warning("%s holds no table.", item.path)
                yield item, document
        except InputError as error:
            item.problem = str(error)
        if item.problem:  # of reading, or of saving
            logger.error("%s", item.error_message())


def _as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
