"""hOCR, which is HTML and need not be well-formed XML."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from tablegraph.io.word_files.page import WordPage, parse_box, parse_confidence
from tablegraph_data.table import Box, Word

_LINE_CLASSES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"}
_WORD_CLASSES = {"ocrx_word", "ocr_word"}
_SEPARATOR = re.compile(r";|,(?=\s*[a-z])")  # kraken writes commas
_ALTERNATIVE_IDS = ("lstm_choices_", "choice_", "timestep", "symbol_")  # Tesseract's, with lstm_choice_mode


def read_hocr(text: str) -> dict[int | None, WordPage]:
    """By page number, in the order of the file."""
    parser = _Parser()
    parser.feed(text)
    parser.close()
    return dict(enumerate(parser.pages, 1))


def _properties(title: str) -> dict[str, list[str]]:
    unquoted = re.sub(r'"[^"]*"', "", title)  # a file name may hold anything
    parts = [part.split() for part in _SEPARATOR.split(unquoted)]
    return {part[0]: part[1:] for part in parts if part}


class _Parser(HTMLParser):
    """Takes the words, or whole lines from an engine that boxes nothing smaller."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: list[WordPage] = []
        self._word: Word | None = None
        self._is_line = False
        self._tag = ""
        self._depth = 0
        self._pieces: list[str] = []
        self._rejected: list[str] = []  # the open tags of a reading that the engine considered and turned down

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = set((attributes.get("class") or "").split())
        properties = _properties(attributes.get("title") or "")
        if self._rejected or tag == "del" or (attributes.get("id") or "").startswith(_ALTERNATIVE_IDS):
            self._rejected.append(tag)
            return
        if "ocr_page" in classes:
            self.pages.append(WordPage(size=self._box(properties)[2:] if "bbox" in properties else None))
        elif classes & _WORD_CLASSES or (classes & _LINE_CLASSES and "bbox" in properties):
            confidence = parse_confidence(" ".join(properties.get("x_wconf", [])), 100)
            self._word = Word("", self._box(properties), confidence=confidence)
            self._is_line, self._tag, self._depth, self._pieces = not classes & _WORD_CLASSES, tag, 0, []
        self._depth += tag == self._tag

    def handle_data(self, data: str) -> None:
        # A word's letters may be laid out one element a line.
        if self._word and not self._rejected and (self._is_line or data.strip()):
            self._pieces.append(data)

    def handle_endtag(self, tag: str) -> None:
        if self._rejected:
            self._rejected.pop()
            return
        self._depth -= tag == self._tag
        if self._word and self._depth == 0:
            self._word.text = " ".join("".join(self._pieces).split())
            self.pages = self.pages or [WordPage()]
            if self._word.text:
                self.pages[-1].words.append(self._word)
            self._word = None

    def _box(self, properties: dict[str, list[str]]) -> Box:
        return parse_box(properties.get("bbox", []), f"line {self.getpos()[0]}")
