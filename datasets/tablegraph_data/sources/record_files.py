"""Random access to TFRecord files. A gzipped one cannot seek, so it is converted into the cache once."""

from __future__ import annotations

import gzip
import hashlib
import itertools
import json
import os
from array import array
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tablegraph_data.cache import cache_path, file_stamp, new_cache_file
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import DataError, Problem, unusable
from tablegraph_data.records import framing
from tablegraph_data.records.features import FOREIGN, Features, serialise
from tablegraph_data.records.shards import MORE_KEY, PAGE_KEY, VERSION_KEY, decode_example, encode_example
from tablegraph_data.records.ties import TIES_KEYS, decode_ties
from tablegraph_data.sources.part import Part, Unreadable

_PROBLEMS_KEY = "tablegraph/problems"  # only in the cache: what was wrong with the original record


@dataclass
class RecordFile:
    """Each record is an example."""

    path: Path
    stored_at: Path  # the file itself, or its copy in the cache
    offsets: array[int]
    holds_pages: bool = False

    def __len__(self) -> int:
        return len(self.offsets)

    def load(self, number: int) -> Loaded[Any]:
        features = self.features(number)
        loaded = self._decode(features)
        if (PAGE_KEY in features) != self.holds_pages:
            remedy = "Shards were joined. Keep tables and pages in files of their own."
            raise unusable(features.origin, "record", "the same kind as the file's first", "another", remedy)
        return loaded

    def _decode(self, features: Features) -> Loaded[Any]:
        if self.stored_at == self.path:
            return _decode(features)
        problems = [Problem(features.origin, *fields) for fields in json.loads(features.content(_PROBLEMS_KEY))]
        if VERSION_KEY not in features:
            raise DataError(*problems)
        return replace(decode_example(features), repairs=problems)

    def features(self, number: int) -> Features:
        """One record as it is stored."""
        data = framing.read_record(self.stored_at, self.offsets[number], framing.record_origin(self.stored_at, number))
        return Features(data, framing.record_origin(self.path, number))


def open_records(path: Path) -> tuple[list[Part[Any]], bool]:
    """The file's records, then whatever stops the rest of it from being read; and whether they are whole pages."""
    records = RecordFile(path, _cached_copy(path) if framing.is_gzipped(path) else path, array("q"))
    parts: list[Part[Any]] = [records]
    try:
        for offset in framing.record_offsets(records.stored_at):
            records.offsets.append(offset)
        _require_proper_end(records)
    except DataError as error:
        parts.append(Unreadable(error.problems))
    try:
        records.holds_pages = PAGE_KEY in records.features(0)
    except (DataError, IndexError):
        records.holds_pages = path.name.startswith("pages-")
    return parts, records.holds_pages


def _require_proper_end(records: RecordFile) -> None:
    if not records.offsets:
        remedy = "The file is empty: its writer failed or found no tables. " + framing.RESTORE
        raise unusable(records.path, "content", "at least one record", "none", remedy)
    try:
        last = records.features(len(records) - 1)
    except DataError:
        return  # loading that record reports it
    if MORE_KEY in last:
        origin = framing.record_origin(records.path, len(records))
        raise unusable(origin, "record", "more records", "the end", "The file is cut short. " + framing.RESTORE)


def _decode(features: Features) -> Loaded[Any]:
    if VERSION_KEY in features:
        return decode_example(features)
    if any(key in features for key in TIES_KEYS):
        return decode_ties(features)
    raise unusable(features.origin, "features", "a tablegraph or TIES record", features.describe(), FOREIGN)


def _cached_copy(path: Path) -> Path:
    identity = os.fsencode(" ".join(map(str, (path.resolve(), *file_stamp(path)))))
    copy = cache_path("records-v2", f"{hashlib.sha256(identity).hexdigest()[:32]}.tfrecord")
    if not copy.exists():
        progress = tqdm(_converted(path), f"caching {path.name}", unit=" tables", disable=None, leave=False, delay=1)
        with new_cache_file(copy, durable=True) as file:
            file.writelines(map(framing.frame, progress))
    return copy


def _converted(path: Path) -> Iterator[bytes]:
    """One record for each of the original's, good or bad, so that their numbers agree."""
    with gzip.open(path) as file:
        for number in itertools.count():
            origin = framing.record_origin(path, number)
            try:
                found = framing.read_frame(file, origin)
            except DataError as error:
                yield _problems_feature(error.problems)
                return
            if found is None:
                return
            try:
                features = Features(framing.verified(*found, origin), origin)
                loaded = _decode(features)
                more = serialise({MORE_KEY: 1}) if MORE_KEY in features else b""
                yield encode_example(loaded) + _problems_feature(tuple(loaded.repairs)) + more
            except DataError as error:
                yield _problems_feature(error.problems)


def _problems_feature(problems: tuple[Problem, ...]) -> bytes:
    return serialise({_PROBLEMS_KEY: json.dumps([astuple(problem)[1:] for problem in problems]).encode()})
