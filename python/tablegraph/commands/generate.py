"""`tablegraph generate`: write synthetic tables or pages as images with their labels."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph_data.atomic import write_atomically
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph_data.generator.settings import GeneratorConfig
    from tablegraph_data.table import PageExample

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=int, required=True, metavar="N", help="how many images to write")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a config whose `generator` section to use")
    parser.add_argument(
        "--task",
        choices=("structure", "pages"),
        help="write cropped tables (structure) or whole pages (default: the config's task, or else structure)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other images (default: 0)")


def run(args: argparse.Namespace) -> int:
    from tablegraph.config import load_config
    from tablegraph_data.generator.settings import GeneratorConfig

    if args.count < 1:
        raise UsageError(f"--count is {args.count}; give 1 or more.")
    if args.seed < 0:
        raise UsageError(f"--seed is {args.seed}; give 0 or more.")
    config = load_config(args.config, []) if args.config else None
    task = args.task or (config.task if config else "structure")
    if task == "text":
        raise UsageError(f"{args.config} trains the recogniser, which needs no tables. Add --task structure or pages.")

    from tqdm import tqdm

    from tablegraph_data.images import encode_png
    from tablegraph_data.labels import tables_to_json

    unit = "page" if task == "pages" else "table"
    generate = _generator(config.generator if config else GeneratorConfig(), task)
    args.output.mkdir(parents=True, exist_ok=True)
    for index in tqdm(range(args.count), unit=unit, disable=None):
        example = generate(args.seed << 32 | index)  # so that neighbouring seeds share no image
        stem = args.output / f"{unit}-{args.seed}-{index:06}"
        _write_new(stem.with_suffix(".png"), encode_png(example.image))
        _write_new(stem.with_suffix(".json"), tables_to_json(example.tables, example.tolerated).encode())
    logger.info("wrote %d labelled %ss to %s", args.count, unit, args.output)
    return 0


def _generator(config: GeneratorConfig, task: str) -> Callable[[int], PageExample]:
    """From a seed to an image with its labels."""
    if task == "pages":
        from tablegraph_data.generator.pages.generate import PageGenerator

        return PageGenerator(config).generate

    from tablegraph_data.generator.generate import Generator
    from tablegraph_data.table import PageExample

    generator = Generator(config)

    def generate(seed: int) -> PageExample:
        example = generator.generate(seed)
        return PageExample(example.image, [example.table])

    return generate


def _write_new(path: Path, content: bytes) -> None:
    """The same command may run again, but a file that differs may be someone's work."""
    if not path.exists():
        write_atomically(path, content)
    elif path.read_bytes() != content:
        raise InputError(f"{path} already exists with other content. Choose another folder or --seed, or remove it.")
