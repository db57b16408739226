"""Words from pixels."""

from tablegraph.ocr.engine import Ocr, is_upside_down, open_ocr, read_table
from tablegraph.ocr.reader import WordReader

__all__ = ["Ocr", "WordReader", "is_upside_down", "open_ocr", "read_table"]
