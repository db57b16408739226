"""Text files that name one file or folder a line, as TIES uses."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path

from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.problems import unusable

MAX_PATH_LENGTH = 4096


def read_path_list(path: Path) -> Iterator[tuple[int, str, Path | None]]:
    """Each entry's line number, its text, and the existing path that it names."""
    content = read_label_bytes(path)
    try:
        text = content.decode(json.detect_encoding(content))  # tells UTF-8, 16 and 32 apart, with or without a mark
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        expected = "labels, TFRecords, a JSONL file or a list of paths in UTF-8"
        raise unusable(path, "content", expected, "other bytes", "Unpack an archive first; save a list as UTF-8.")
    for number, line in enumerate(text.splitlines(), start=1):
        entry = os.fsdecode(line.strip().strip("\"'")[:MAX_PATH_LENGTH].encode())  # the same in any locale
        if entry and not entry.startswith("#"):
            spellings = [os.path.expanduser(name) for name in (entry, entry.replace("\\", "/"))]  # noqa: PTH111
            candidates = [base / name for base in (path.parent, Path()) for name in spellings]
            # Unlike Path's methods, those of os.path never raise on a line that is no path at all.
            yield number, entry, next(filter(os.path.exists, candidates), None)
