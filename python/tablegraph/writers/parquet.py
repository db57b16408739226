"""Stacked rows as Parquet. A column is numeric if all that it holds are numbers, and otherwise has the printed text."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import text_rows
from tablegraph.writers.numbers import find_numbers, stands_for_nothing, value_rows
from tablegraph.writers.spool import Spool
from tablegraph.writers.stacking import ORIGIN_COLUMNS, blocks

_GROUP_SLOTS = 1_000_000  # rows times columns that are in memory at once

Records = list[dict[str, object]]

logger = logging.getLogger(__name__)


def write_parquet(documents: Iterable[DocumentTables], file: IO[bytes]) -> None:
    """The types are known only after the last table, so the rows wait on disk as both text and values."""
    kinds: dict[str, Counter[type]] = defaultdict(Counter)
    first_texts: dict[str, str] = {}
    with closing(Spool[tuple[Records, Records]]()) as spool:
        for block in blocks(documents):
            values = block.records(value_rows(block.table, find_numbers(block.table, block.document)))
            spool.append((block.records(text_rows(block.table)), values))
            for name in block.names:
                filled = [row for row in values if _is_filled(row[name])]
                kinds[name].update(type(row[name]) for row in filled)
                if kinds[name][str] and name not in first_texts:
                    first = next(row for row in filled if isinstance(row[name], str))
                    first_texts[name] = f"{first[name]!r} in {first['file']}, page {first['page']}"

        types = dict(zip(ORIGIN_COLUMNS, (pa.string(), pa.int64(), pa.int64()), strict=True))
        for name, counts in kinds.items():
            types[name] = pa.string() if counts[str] or not counts else pa.float64() if counts[float] else pa.int64()
            if 0 < counts[str] < counts[int] + counts[float]:
                logger.warning("The column %r is written as text, as it holds %s.", name, first_texts[name])
        _write_groups(spool, pa.schema(types), file)


def _is_filled(value: object) -> bool:
    return not (value is None or (isinstance(value, str) and stands_for_nothing(value)))


def _write_groups(spool: Spool[tuple[Records, Records]], schema: pa.Schema, file: IO[bytes]) -> None:
    numeric = {field.name for field in schema if field.type != pa.string()}
    rows: Records = []
    with pq.ParquetWriter(file, schema) as writer:
        for count, (texts, values) in enumerate(spool, 1):
            for printed, read in zip(texts, values, strict=True):
                rows.append(
                    printed | {name: read[name] if _is_filled(read[name]) else None for name in numeric & read.keys()}
                )
            if len(rows) * len(schema) >= _GROUP_SLOTS or count == len(spool):
                writer.write_table(pa.Table.from_pylist(rows, schema))
                rows = []
