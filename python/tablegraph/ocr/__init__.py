"""Words from pixels."""

from tablegraph.ocr.engine import Ocr, is_upside_down, open_ocr
from tablegraph.ocr.reader import WordReader
from tablegraph.ocr.scripts import unread_script

__all__ = ["Ocr", "WordReader", "is_upside_down", "open_ocr", "unread_script"]
