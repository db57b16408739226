"""Our own records: an encoded image and its label, so that no size has to be known before reading."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from tablegraph_data.atomic import PARTIAL_SUFFIX, atomic_file
from tablegraph_data.errors import UsageError
from tablegraph_data.images import encode_png
from tablegraph_data.label_schema import parse_label_file
from tablegraph_data.labels import tables_to_json
from tablegraph_data.loaded import Loaded, checked, decode_image
from tablegraph_data.problems import require_version, unusable
from tablegraph_data.records.features import REWRITE, Features, serialise
from tablegraph_data.records.framing import frame
from tablegraph_data.table import Example

SHARD_VERSION = 1
SHARD_BYTES = 64 * 2**20
SHARD_NAME = re.compile(r"tables-(\d{5})-of-(\d{5})\.tfrecord")
VERSION_KEY = "tablegraph/version"
MORE_KEY = "tablegraph/more"  # on every record but a shard's last, which exposes a cut between two records

_COMPACT_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def shard_name(number: int, count: int) -> str:
    return f"tables-{number:05}-of-{count:05}.tfrecord"


def encode_example(loaded: Loaded[Example]) -> bytes:
    example = loaded.example
    return serialise(
        {
            VERSION_KEY: SHARD_VERSION,
            "image": _encoded_image(loaded),
            "label": tables_to_json([example.table], rounded=False).encode(),
            "origin": os.fsencode(Path(example.origin).name),  # no folders: shards get shared
            "repaired_boxes": example.repaired_boxes,
        }
    )


def _encoded_image(loaded: Loaded[Example]) -> bytes:
    """The original file where it can be kept: that is faster, and far smaller than a PNG of a photo."""
    file = loaded.image_file
    if isinstance(file, Path) and file.suffix.lower() in _COMPACT_SUFFIXES and loaded.example.table.page == 1:
        return file.read_bytes()
    return file if isinstance(file, bytes) else encode_png(loaded.example.image)


def decode_example(features: Features) -> Loaded[Example]:
    origin = features.origin
    require_version(origin, features.integer(VERSION_KEY), SHARD_VERSION)
    features.require("image", "label", "repaired_boxes")
    label = parse_label_file(features.content("label"), origin)
    if len(label.entries) != 1:
        raise unusable(origin, "label", "one table", str(len(label.entries)), REWRITE)
    encoded, table = features.content("image"), label.table(0)
    return checked(Example(decode_image(encoded, origin), table, origin, features.integer("repaired_boxes")), encoded)


def write_shards(examples: Iterable[Loaded[Example]], folder: Path, shard_bytes: int = SHARD_BYTES) -> list[Path]:
    """The shards get their names only when all are written, so an interrupted run leaves no partial set."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(SHARD_NAME.fullmatch(path.name) for path in folder.iterdir()):
        raise UsageError(f"{folder} already holds shards. Choose another folder, or delete them first.")
    for abandoned in folder.glob(f".shards-*{PARTIAL_SUFFIX}"):
        shutil.rmtree(abandoned)
    staging = folder / f".shards-{os.urandom(4).hex()}{PARTIAL_SUFFIX}"
    staging.mkdir()
    try:
        count = 0
        for records in _batches(map(encode_example, examples), shard_bytes):
            with atomic_file(staging / str(count), durable=True) as file:
                file.writelines(frame(record + serialise({MORE_KEY: 1})) for record in records[:-1])
                file.write(frame(records[-1]))
            count += 1
        return [(staging / str(number)).replace(folder / shard_name(number, count)) for number in range(count)]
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
