"""Words from pixels: ink is cut into phrases by geometry, and a shrunk PP-OCR recogniser reads them."""

from tablegraph.ocr.reader import WordReader

__all__ = ["WordReader"]
