"""Words from the user's own OCR: JSON, Tesseract's TSV, hOCR and ALTO."""

from tablegraph.io.word_files.loading import WordSource, load_words
from tablegraph.io.word_files.word_file import WordFile

__all__ = ["WordFile", "WordSource", "load_words"]
