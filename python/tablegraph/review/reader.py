"""Opens the scans under review, and reads them as `extract` would."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.io.preview import page_count, page_image
from tablegraph.options import BUILTIN_ENGINE
from tablegraph.review.pictures import Picture, page_picture
from tablegraph_data.errors import InputError
from tablegraph_data.table import Box

if TYPE_CHECKING:
    from tablegraph import Extractor, Table


@dataclass
class ScanReader:
    """Holds the options for reading. The models are loaded at first need."""

    models: list[Path] | None = None
    password: str | None = None
    ocr_engine: str = BUILTIN_ENGINE
    language: str | None = None
    _reading: threading.Lock = field(init=False, default_factory=threading.Lock)

    def page_count(self, scan: Path) -> int:
        """Raises InputError where the scan cannot be opened."""
        return page_count(scan, self.password)

    def picture(self, scan: Path, page: int) -> Picture:
        """Of a whole page, counted from 1."""
        if page > (last := self.page_count(scan)):
            raise InputError(f"{scan.name} has no page {page}; its last page is {last}. Is the result another file's?")
        return page_picture(*page_image(scan, page, self.password))

    def tables(self, scan: Path, page: int, box: Box | None) -> list[Table]:
        """Those of the page, or the one in a box on it."""
        with self._reading:
            return self._extractor.extract(
                scan, pages=page, area=box, password=self.password, ocr_engine=self.ocr_engine, language=self.language
            )

    @cached_property
    def _extractor(self) -> Extractor:
        from tablegraph.extractor import Extractor  # many a review reads nothing again

        return Extractor(self.models)
