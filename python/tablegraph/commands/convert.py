"""`tablegraph convert`: any readable data set to record shards."""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablegraph_data.loaded import Loaded
    from tablegraph_data.sources import Source
    from tablegraph_data.table import Example

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a folder, a data file or a list of paths")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the shards")


def run(args: argparse.Namespace) -> int:
    from tablegraph.ocr import WordReader
    from tablegraph_data.records.shards import write_shards
    from tablegraph_data.sources import open_source, require_usable

    sources = [open_source(path, WordReader().read) for path in args.data]
    for source in sources:
        require_usable(source)
    counts: Counter[str] = Counter()
    shards = write_shards(_usable(sources, counts), args.output)
    megabytes = sum(shard.stat().st_size for shard in shards) / 1e6
    print(f"{args.output}: tables {counts['written']:,}, shards {len(shards):,}, {megabytes:,.1f} MB")
    if counts["clamped"]:
        logger.warning("%d boxes were clamped to their image.", counts["clamped"])
    if counts["skipped"]:
        logger.warning("%d unusable tables were left out.", counts["skipped"])
    return 1 if counts["skipped"] else 0


def _usable(sources: list[Source], counts: Counter[str]) -> Iterator[Loaded[Example]]:
    from tqdm import trange

    from tablegraph_data.problems import DataError

    for source in sources:
        for number in trange(len(source), desc=source.path.name, unit=" tables", disable=None, leave=False):
            try:
                loaded = source.load(number)
            except DataError as error:
                counts["skipped"] += 1
                logger.warning("skipped: %s", error)
            else:
                counts.update(written=1, clamped=loaded.example.repaired_boxes)
                yield loaded
