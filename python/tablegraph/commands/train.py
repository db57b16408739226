"""`tablegraph train`."""

from __future__ import annotations

import argparse
import errno

from tablegraph_data.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", default="base", metavar="FILE", help="a YAML file or a packaged config (default: base)"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override one setting")


def run(args: argparse.Namespace) -> int:
    from tablegraph.config import load_config

    config = load_config(args.config, args.set)

    from tablegraph.training.backends import backend_name

    backend_name()  # says how to get what is missing, before an import trips over it

    from tablegraph.training.run import train

    try:
        return train(config)
    except MemoryError:
        raise InputError(
            "memory ran out, although no batch could be made smaller. The checkpoints so far are intact.\n"
            "Lower training.max_words or free some memory, then run the same command to resume."
        ) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(
            f"cannot write to {config.run_dir}: {error.strerror}. The checkpoints so far are intact.\n"
            "Free some space, then run the same command to resume."
        ) from None
