"""Our own records: an encoded image and its label, so that no size has to be known before reading."""

from __future__ import annotations

import os
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from tablegraph_data.atomic import PARTIAL_SUFFIX, atomic_file
from tablegraph_data.checks import checked
from tablegraph_data.checks.pages import check_page
from tablegraph_data.errors import UsageError
from tablegraph_data.images import encode_png, has_metadata
from tablegraph_data.label_schema import parse_label_file
from tablegraph_data.labels import tables_to_json
from tablegraph_data.loaded import Loaded, decode_image
from tablegraph_data.problems import require_version, unusable
from tablegraph_data.records.features import REWRITE, Features, serialise
from tablegraph_data.records.framing import frame
from tablegraph_data.table import Example, Image, PageExample

SHARD_VERSION = 2  # version 1 has neither pages nor categories
SHARD_BYTES = 64 * 2**20
SHARD_NAME = re.compile(r"(tables|pages)-(\d{5})-of-(\d{5})\.tfrecord")
VERSION_KEY = "tablegraph/version"
PAGE_KEY = "tablegraph/page"  # on the record of a whole page
MORE_KEY = "tablegraph/more"  # on every record but a shard's last, which exposes a cut between two records

_COMPACT_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def absent_shards(names: Collection[str]) -> list[str]:
    """The shards that belong to a set with some of these names, and are not among them."""
    sets = {(match[1], int(match[3])) for name in names if (match := SHARD_NAME.fullmatch(name))}
    return sorted({_shard_name(unit, number, count) for unit, count in sets for number in range(count)} - {*names})


def _shard_name(unit: str, number: int, count: int) -> str:
    return f"{unit}-{number:05}-of-{count:05}.tfrecord"


def encode_example(loaded: Loaded[Example] | Loaded[PageExample]) -> bytes:
    """The record of a table or of a page."""
    example = loaded.example
    features: dict[str, bytes | int] = {
        VERSION_KEY: SHARD_VERSION,
        "image": _encoded_image(loaded.image_file, example.image),
        "origin": os.fsencode(Path(example.origin).name),  # no folders: shards get shared
    }
    if isinstance(example, PageExample):
        label = tables_to_json(example.tables, example.tolerated, rounded=False)
        return serialise(features | {"label": label.encode(), PAGE_KEY: 1})
    if example.category is not None:
        features["category"] = example.category
    label = tables_to_json([example.table], rounded=False)
    return serialise(features | {"label": label.encode(), "repaired_boxes": example.repaired_boxes})


def _encoded_image(file: Path | bytes | None, image: Image) -> bytes:
    """The original file where it can be kept: that is faster, and far smaller than a PNG of a photo."""
    if isinstance(file, Path) and file.suffix.lower() in _COMPACT_SUFFIXES:
        file = file.read_bytes()
    return file if isinstance(file, bytes) and not has_metadata(file) else encode_png(image)


def decode_example(features: Features) -> Loaded[Example] | Loaded[PageExample]:
    """Raises DataError if the record is unusable."""
    origin = features.origin
    require_version(origin, features.integer(VERSION_KEY), SHARD_VERSION)
    features.require("image", "label")
    encoded, label = features.content("image"), parse_label_file(features.content("label"), origin)
    if PAGE_KEY in features:
        page = PageExample(decode_image(encoded, origin), label.tables(), [box for _, box in label.tolerated], origin)
        return Loaded(page, check_page(page), encoded)
    if len(label.entries) != 1:
        raise unusable(origin, "label", "one table", str(len(label.entries)), REWRITE)
    example = Example(decode_image(encoded, origin), label.table(0), origin, features.integer("repaired_boxes"))
    example.category = features.integer("category") if "category" in features else None
    return checked(example, encoded)


def write_shards(
    tables: Iterable[Loaded[Example]],
    folder: Path,
    shard_bytes: int = SHARD_BYTES,
    pages: Iterable[Loaded[PageExample]] = (),
) -> list[Path]:
    """The shards get their names only when all are written, so an interrupted run leaves no partial set."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(SHARD_NAME.fullmatch(path.name) for path in folder.iterdir()):
        raise UsageError(f"{folder} already holds shards. Choose another folder, or delete them first.")
    for abandoned in folder.glob(f".shards-*{PARTIAL_SUFFIX}"):
        shutil.rmtree(abandoned)
    staging = folder / f".shards-{os.urandom(4).hex()}{PARTIAL_SUFFIX}"
    staging.mkdir()
    try:
        counts: Counter[str] = Counter()
        for unit, examples in (("tables", tables), ("pages", pages)):
            for records in _batches(map(encode_example, examples), shard_bytes):
                with atomic_file(staging / f"{unit}-{counts[unit]}", durable=True) as file:
                    file.writelines(frame(record + serialise({MORE_KEY: 1})) for record in records[:-1])
                    file.write(frame(records[-1]))
                counts[unit] += 1
        return [
            (staging / f"{unit}-{number}").replace(folder / _shard_name(unit, number, count))
            for unit, count in counts.items()
            for number in range(count)
        ]
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _batches(records: Iterable[bytes], limit: int) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for record in records:
        batch.append(record)
        if (size := size + len(record)) >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
