"""Tesseract's TSV, also after a spreadsheet or pandas has saved it again."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict

from tablegraph.io.word_files.page import WordPage, parse_confidence, parse_sized_box
from tablegraph_data.errors import InputError
from tablegraph_data.table import Word

HEADER = re.compile(r"^(?=.*\bleft\b)(?=.*\btop\b)(?=.*?([\t,;|]))", re.IGNORECASE | re.MULTILINE)

_BOX_COLUMNS = ("left", "top", "width", "height")
_PAGE_LEVEL = "1"
_QUOTED_FIELD = re.compile(r'(?<![^\t\n])"((?:[^"\n]|"")*)"(?![^\t\n])')


def read_tsv(text: str, header: re.Match[str]) -> dict[int | None, WordPage]:
    """By page number. `header` is where HEADER matched in the text."""
    separator = header[1]
    is_quoted = separator != "\t" or _has_quoted_fields(text)
    lines = io.StringIO(text[header.start() :])
    rows = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE)
    lines_above = text.count("\n", 0, header.start())
    pages: dict[int | None, WordPage] = defaultdict(WordPage)
    try:
        columns = [name.strip().lower() for name in next(rows)]
        if missing := [name for name in (*_BOX_COLUMNS, "text") if name not in columns]:
            raise InputError(f"has no column {missing[0]!r}. Write it with `tesseract scan.png scan tsv`.")
        for row in rows:
            fields = dict(zip(columns, map(str.strip, row), strict=False))
            if any(fields.values()):
                _add_row(pages, fields, f"line {lines_above + rows.line_num}")
    except csv.Error as error:
        raise InputError(f"line {lines_above + rows.line_num}: {error}. Write the file again.") from None
    return dict(pages)


def _has_quoted_fields(text: str) -> bool:
    """Tesseract never quotes, so there a quotation mark is text. Other programs quote the header or where they must."""
    if '"' not in text or '"' in _QUOTED_FIELD.sub("", text):
        return False
    return any(field == "page_num" or '"' in field or "\t" in field for field in _QUOTED_FIELD.findall(text))


def _add_row(pages: dict[int | None, WordPage], fields: dict[str, str], place: str) -> None:
    box = parse_sized_box([fields.get(name) for name in _BOX_COLUMNS], place)
    page_number = fields.get("page_num", "1").removesuffix(".0")
    if not re.fullmatch(r"[1-9]\d{0,8}", page_number):
        raise InputError(f"{place}: page_num is {page_number!r:.80}. Count pages from 1.")
    page = pages[int(page_number)]
    if fields.get("level", "").removesuffix(".0") == _PAGE_LEVEL:
        page.size = box[2:]
    elif fields.get("text"):
        confidence = parse_confidence(fields.get("conf", "").replace(",", "."), 100)
        page.words.append(Word(fields["text"], box, confidence=confidence))
