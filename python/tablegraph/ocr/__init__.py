"""Words from pixels: ink is cut into phrases by geometry, and RapidOCR's recogniser reads them."""

from tablegraph.ocr.reader import WordReader

__all__ = ["WordReader"]
