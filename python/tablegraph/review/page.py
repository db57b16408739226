"""Puts the files of `static` together as one HTML page, which may run its own script and nothing else."""

from __future__ import annotations

import base64
import hashlib
import re
from importlib.resources import files
from string import Template
from typing import Any, Literal

from tablegraph.writers.grid import UNSURE_BELOW

_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def unsure_count(tables: list[dict[str, Any]]) -> int:
    """Of tables in the label format."""
    return sum(cell.get("confidence", 1) < UNSURE_BELOW for table in tables for cell in table.get("cells", ()))


def page_html(kind: Literal["review", "report"]) -> str:
    """The script waits for the end of the document, so data for it may be appended."""
    script = bundle(f"{kind}.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(_read("page.html")).substitute(
        kind=kind, style=_read("page.css"), script=script, script_digest=digest, unsure_below=UNSURE_BELOW
    )


def bundle(entry: str) -> str:
    """A module after all that it imports, as one script. Their top-level names must therefore all differ."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _read(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())


def _read(name: str) -> str:
    return files(__package__).joinpath("static").joinpath(name).read_text(encoding="utf-8")
