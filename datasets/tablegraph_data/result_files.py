"""Results in the label format, ended by a digest that tells an untouched result from a corrected one."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tablegraph_data.labels import tables_to_json
from tablegraph_data.table import Table

_OPENING, _CLOSING = tables_to_json([]).split("[]")
_CHUNK_BYTES = 1 << 20


def _ending(digest: str) -> str:
    return f'], "digest": "{digest[:16]}"{_CLOSING}'


def _body(tables: Iterable[Table], pages: list[int] | None) -> Iterator[str]:
    yield (_OPENING.replace('"tables"', f'"pages": {pages}, "tables"') if pages else _OPENING) + "["
    for index, table in enumerate(tables):  # one at a time, as a long document's tables need not fit in memory
        yield ", " * (index > 0) + tables_to_json([table]).removeprefix(_OPENING + "[").removesuffix("]" + _CLOSING)


def result_json(tables: Iterable[Table], pages: list[int] | None = None, *, sealed: bool = True) -> Iterator[str]:
    """`pages` are those that were read, if not all. A copy of a corrected result is not `sealed` with a digest."""
    digest = hashlib.sha256()
    for piece in _body(tables, pages):
        digest.update(piece.encode(errors="replace"))
        yield piece
    yield _ending(digest.hexdigest()) if sealed else "]" + _CLOSING


def is_untouched_result(path: Path) -> bool:
    """Whether the file ends with the digest of all that comes before."""
    digest = hashlib.sha256()
    body_size = path.stat().st_size - len(_ending(digest.hexdigest()))
    with path.open("rb") as file:
        for start in range(0, body_size, _CHUNK_BYTES):
            digest.update(file.read(min(_CHUNK_BYTES, body_size - start)))
        return file.read() == _ending(digest.hexdigest()).encode()
