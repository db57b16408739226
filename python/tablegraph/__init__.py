"""Read tables from scans and PDFs."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablegraph.extractor import Extractor, extract
    from tablegraph.result import Table
    from tablegraph_data.errors import InputError

__all__ = ["Extractor", "InputError", "Table", "extract"]

# Imported on first use, so that `--help` does not wait for NumPy, OpenCV and ONNX Runtime.
_HOMES = {
    "Extractor": "tablegraph.extractor",
    "extract": "tablegraph.extractor",
    "Table": "tablegraph.result",
    "InputError": "tablegraph_data.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
