"""Tells a file's format from its content, since endings such as .xml and .html say little."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tablegraph.io.word_files import tsv
from tablegraph.io.word_files.json_words import read_entries, read_json
from tablegraph.io.word_files.page import WordPage
from tablegraph.io.word_files.word_file import WordFile
from tablegraph_data.errors import InputError
from tablegraph_data.table import Word

MAX_FILE_BYTES = 200_000_000  # some 2,000 dense pages of hOCR

WordSource = str | os.PathLike[str] | Iterable[Word | Mapping[str, Any]] | WordFile

_HEAD_BYTES = 65_536
_ALTO_ROOT = re.compile(r"<(\w+:)?alto\b")
_HOCR_CLASS = re.compile(r"\bocrx?_(page|line|word)\b")


def load_words(source: WordSource) -> WordFile:
    """From a file, or from a list of Words or of dicts such as {"text": "Total", "box": [4, 9, 52, 21]}."""
    if isinstance(source, WordFile):
        return source
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the given words"
    try:
        if isinstance(source, str | os.PathLike):
            return WordFile(name, _read_file(Path(source)))
        if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
            raise InputError(f"found a {type(source).__name__}. Give a path, or a list with one entry a word.")
        return WordFile(name, read_entries(source))
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read_file(path: Path) -> dict[int | None, WordPage]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"over the limit of {MAX_FILE_BYTES // 10**6} MB. Split the document and its words.")
    content = path.read_bytes()
    encoding = json.detect_encoding(content)  # any Unicode encoding, with or without a byte-order mark
    head = content[:_HEAD_BYTES].decode(encoding, errors="ignore").lstrip()
    if head.startswith("<") and _ALTO_ROOT.search(head):
        from tablegraph.io.word_files.alto import read_alto

        return read_alto(content)  # XML names its own encoding
    text = content.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    if head.startswith(("[", "{")):
        return read_json(text)
    if head.startswith("<") and _HOCR_CLASS.search(text):
        from tablegraph.io.word_files.hocr import read_hocr

        return read_hocr(text)
    if header := tsv.HEADER.search(text[:_HEAD_BYTES]):
        return tsv.read_tsv(text, header)
    if not head:
        raise InputError("the file is empty. Run the OCR again.")
    raise InputError("not a list of words in JSON, Tesseract's TSV, hOCR or ALTO. Export it as one of these.")
