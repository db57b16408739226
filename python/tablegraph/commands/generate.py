"""`tablegraph generate`: write synthetic tables as images with their labels."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from tablegraph_data.atomic import write_atomically
from tablegraph_data.errors import InputError, UsageError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=int, required=True, metavar="N", help="how many tables to write")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a config whose `generator` section to use")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other tables (default: 0)")


def run(args: argparse.Namespace) -> int:
    from tablegraph.config import load_config
    from tablegraph_data.generator.settings import GeneratorConfig

    if args.count < 1:
        raise UsageError(f"--count is {args.count}; give 1 or more.")
    if args.seed < 0:
        raise UsageError(f"--seed is {args.seed}; give 0 or more.")
    config = load_config(args.config, []).generator if args.config else GeneratorConfig()

    from tqdm import tqdm

    from tablegraph_data.generator.generate import Generator
    from tablegraph_data.images import encode_png
    from tablegraph_data.labels import tables_to_json

    generator = Generator(config)
    args.output.mkdir(parents=True, exist_ok=True)
    for index in tqdm(range(args.count), unit="table", disable=None):
        example = generator.generate(args.seed << 32 | index)  # so that neighbouring seeds share no table
        stem = args.output / f"table-{args.seed}-{index:06}"
        _write_new(stem.with_suffix(".png"), encode_png(example.image))
        _write_new(stem.with_suffix(".json"), tables_to_json([example.table]).encode())
    logger.info("wrote %d labelled tables to %s", args.count, args.output)
    return 0


def _write_new(path: Path, content: bytes) -> None:
    """The same command may run again, but a file that differs may be someone's work."""
    if not path.exists():
        write_atomically(path, content)
    elif path.read_bytes() != content:
        raise InputError(f"{path} already exists with other content. Choose another folder or --seed, or remove it.")
