"""The command line: picks the subcommand, and turns a user's mistake into one message."""

from __future__ import annotations

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence

from tablegraph_data.errors import InputError, UsageError

COMMANDS = {
    "extract": "read the tables in images and PDFs",
    "export": "write results, corrected or not, in another format",
    "review": "correct results in a browser",
    "train": "train a model, or resume its run",
    "generate": "write labelled synthetic tables or pages",
    "check": "report every problem in a data set",
    "convert": "write a data set as record shards",
    "evaluate": "score a model on labelled tables",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tablegraph", description="Read scanned tables with a graph network.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name == chosen:  # the other commands' imports would only slow the start
            command = importlib.import_module(f"tablegraph.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser


def _log_to_stderr() -> None:
    for name in ("tablegraph", "tablegraph_data"):
        logger = logging.getLogger(name)
        logger.handlers = [logging.StreamHandler(sys.stderr)]
        logger.setLevel(logging.INFO)
        logger.propagate = False


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command in `argv`, or else in the program's own arguments, and returns the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    args = _parser(argv[0] if argv else None).parse_args(argv)
    _log_to_stderr()
    try:
        return int(args.run(args))
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print("error: " + str(error).replace("\n", "\n       "), file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
