"""Words from pixels."""

from tablegraph.ocr.engine import Ocr, is_upside_down, open_ocr, read_table
from tablegraph.ocr.reader import WordReader
from tablegraph.ocr.scripts import unread_script

__all__ = ["Ocr", "WordReader", "is_upside_down", "open_ocr", "read_table", "unread_script"]
