"""`tablegraph convert`: any readable data set to record shards."""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablegraph_data.loaded import Loaded
    from tablegraph_data.table import Example, PageExample

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a folder, a data file or a list of paths")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the shards")
    parser.add_argument(
        "--task",
        choices=("structure", "pages"),
        help="write only tables, or only whole pages (default: both, but cropped tables not as pages)",
    )


def run(args: argparse.Namespace) -> int:
    from tablegraph.ocr import open_ocr
    from tablegraph_data.cache import no_new_cache
    from tablegraph_data.records.shards import write_shards
    from tablegraph_data.sources import open_tables_and_pages, require_usable

    written: Counter[str] = Counter()
    skipped: Counter[str] = Counter()

    def tables() -> Iterator[Loaded[Example]]:
        for loaded in chain.from_iterable(source.usable(skipped) for source, _ in sources):
            written.update(tables=1, clamped=loaded.example.repaired_boxes)
            yield loaded

    def pages() -> Iterator[Loaded[PageExample]]:
        for loaded in chain.from_iterable(source.usable(skipped) for _, source in sources):
            written.update(pages=1)
            yield loaded

    with no_new_cache():
        sources = [open_tables_and_pages(path, open_ocr().read, args.task) for path in args.data]
        for own_tables, own_pages in sources:
            require_usable(own_pages if len(own_pages) else own_tables)
        shards = write_shards(tables(), args.output, pages=pages())
    counts = ", ".join(f"{unit} {written[unit]:,}" for unit in ("tables", "pages") if written[unit])
    megabytes = sum(shard.stat().st_size for shard in shards) / 1e6
    print(f"{args.output}: {counts}, shards {len(shards):,}, {megabytes:,.1f} MB")
    if written["clamped"]:
        logger.warning("%d boxes were clamped to their image.", written["clamped"])
    for unit, count in skipped.items():
        logger.warning("%d unusable %s were left out.", count, unit)
    return 1 if skipped else 0
