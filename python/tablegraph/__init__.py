"""Read tables from scans and PDFs."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablegraph.detection import Region
    from tablegraph.extractor import Extractor, extract
    from tablegraph.result import Table, load
    from tablegraph_data.errors import InputError
    from tablegraph_data.table import Word

# ONNX Runtime reports to Microsoft unless this is set before it is imported. Processes that we start inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["Extractor", "InputError", "Region", "Table", "Word", "extract", "load"]

# Imported on first use, so that `--help` does not wait for NumPy, OpenCV and ONNX Runtime.
_HOMES = {
    "Extractor": "tablegraph.extractor",
    "extract": "tablegraph.extractor",
    "Table": "tablegraph.result",
    "load": "tablegraph.result",
    "Region": "tablegraph.detection",
    "Word": "tablegraph_data.table",
    "InputError": "tablegraph_data.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
