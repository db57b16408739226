"""Finds the inputs, gives each a name of its own among the results, and pairs it with its words."""

from __future__ import annotations

import hashlib
import itertools
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tablegraph.batch.destination import FORMATS
from tablegraph.batch.record import file_digest
from tablegraph.batch.search import search
from tablegraph_data.errors import InputError
from tablegraph_data.images import PAGE_SUFFIXES

_WORD_SUFFIXES = (".tsv", ".hocr", ".alto", ".xml", ".json", ".html", ".xhtml", ".htm", ".txt")  # by preference
_RESULT_SUFFIXES = tuple(f".{format}" for format in FORMATS)
_WORD_MARK = re.compile(r"[._](words|alto|hocr|ocr)$")
_RESULT_MARKS = re.compile(r"(\.table\d+|\.new\d*)+$")  # what saving may add to a name

_NAMINGS: tuple[Callable[[Path], str], ...] = (
    lambda path: path.stem,
    lambda path: path.name,
    lambda path: f"{path.resolve().parent.name}-{path.stem}",
    lambda path: f"{path.resolve().parent.name}-{path.name}",
)


@dataclass(slots=True)
class Input:
    """One file to read, and what the run has learnt about it."""

    path: Path
    name: Path  # of its result within the output folder, without the ending
    words: Path | None = None
    problem: str | None = None  # why it gives no result
    content: bytes | None = None  # of standard input, whose path is only a name
    made_from: Path | None = None  # the scan, where the input is itself a result
    _digest: str | None = None

    @property
    def source(self) -> Path | bytes:
        """What to open."""
        return self.path if self.content is None else self.content

    def digest(self) -> str:
        """Of the content as it was when this was first asked, which is before it is read."""
        if self._digest is None:
            is_file = self.content is None and self.path.is_file()
            self._digest = file_digest(self.path) if is_file else hashlib.sha256(self.content or b"").hexdigest()
        return self._digest

    def about(self, message: str) -> str:
        """The message, with the input's path unless it names the file already."""
        return message if self.path.name in message else f"{self.path}: {message}"

    def error_message(self) -> str:
        """Its problem, as it is printed."""
        return "error: " + self.about(self.problem or "").replace("\n", "\n       ")


def find_inputs(paths: Sequence[Path], words: Path | None) -> list[Input]:
    """Images and PDFs. Folders are searched to any depth, and their subfolders recur among the results."""
    inputs = _find(paths, PAGE_SUFFIXES, (*_WORD_SUFFIXES, *_RESULT_SUFFIXES))
    if not inputs:
        raise InputError(f"found no image or PDF in {', '.join(map(str, paths))}. Check the path and the endings.")
    _pair_with_words([item for item in inputs if not item.problem], words)
    return inputs


def find_results(paths: Sequence[Path]) -> list[Input]:
    """JSON files, searched for and named as images are."""
    inputs = _find(paths, (".json",), (*PAGE_SUFFIXES, *_RESULT_SUFFIXES))
    if not inputs:
        raise InputError(f"found no JSON result in {', '.join(map(str, paths))}. Write some with extract -o FOLDER/.")
    for item in inputs:
        if item.path.name.lower().endswith(PAGE_SUFFIXES):
            item.problem = f"{item.path} is an image or a PDF, and export takes JSON results. Read it with extract."
    return inputs


def standard_input(words: Path | None) -> Input:
    """Reads it whole."""
    content = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not content:
        raise InputError("standard input is empty. Pipe an image or a PDF into it, or name a file in place of -.")
    item = Input(Path("stdin"), Path("stdin"), content=content)
    _pair_with_words([item], words)
    return item


def _find(paths: Iterable[Path], endings: tuple[str, ...], companions: tuple[str, ...]) -> list[Input]:
    subfolders: dict[Path, Path] = {}
    unreadable: list[OSError] = []
    seen = set()
    for given in paths:
        for path in search(given, endings, companions, unreadable) if given.is_dir() else [given]:
            if (place := path.parent.resolve() / path.name) not in seen:
                seen.add(place)
                subfolders[path] = path.parent.relative_to(given) if path != given else Path()
    names = _distinct_names(subfolders)
    inputs = [Input(path, names[path]) for path in subfolders]
    for error in unreadable:
        problem = f"{Path(error.filename)} cannot be listed: {error.strerror}. Check its rights."
        inputs.append(Input(Path(error.filename), Path(), problem=problem))
    return inputs


def folded(name: str) -> str:
    """Many file systems tell neither letter case nor the spellings of an accent apart."""
    return unicodedata.normalize("NFC", name).casefold()


def name_key(name: Path) -> str:
    """The same for two names whose files could clash."""
    return _RESULT_MARKS.sub("", folded(str(name)))


def other_names(item: Input, rival: Path) -> Iterator[Path]:
    """Without end, for an input whose name an earlier run gave to `rival`. Those that tell the two apart come first."""
    telling = [naming(item.path) for naming in _NAMINGS if naming(item.path) != naming(rival)]
    numbered = (f"{item.name.name}-{number}" for number in itertools.count(2))
    return (item.name.parent / name for name in itertools.chain(telling, numbered))


def _distinct_names(subfolders: dict[Path, Path]) -> dict[Path, Path]:
    """Each input takes the plainest name that no other would share."""
    names: dict[Path, Path] = {}
    claims: Counter[str] = Counter()
    numbers = {path: number for number, path in enumerate(subfolders, 1)}
    namings = iter(_NAMINGS)
    suffix = ""
    while pending := [path for path in subfolders if path not in names]:
        naming = next(namings, None)
        suffix += "" if naming else "-"
        offers = {
            path: subfolders[path] / (naming(path) if naming else f"{path.name}{suffix}{numbers[path]}")
            for path in pending
        }
        keys = {path: name_key(name) for path, name in offers.items()}
        claims.update(keys.values())
        names.update({path: offers[path] for path in pending if claims[keys[path]] == 1})
    return names


def _pair_with_words(inputs: list[Input], words: Path | None) -> None:
    if words is None or not words.is_dir():
        for item in inputs:
            item.words = words
        return
    word_files = cache(_word_files_by_stem)
    for item in inputs:
        stems = [folded(stem) for stem in (item.path.name, item.name.name, item.path.stem)]
        candidates = (word_files(place).get(stem) for place in (words / item.name.parent, words) for stem in stems)
        item.words = next(filter(None, candidates), None)
        if item.words is None:
            item.problem = (
                f"{item.path} has no words in {words}: there is no {item.path.stem}.json, .tsv, .hocr or .xml. "
                "Add that file, or read this input without --words."
            )


def _word_files_by_stem(folder: Path) -> dict[str, Path]:
    paths = [path for path in folder.glob("*") if path.suffix.lower() in _WORD_SUFFIXES]
    paths.sort(key=lambda path: (_WORD_SUFFIXES.index(path.suffix.lower()), path), reverse=True)  # the last one wins
    by_stem = {folded(path.stem): path for path in paths}
    # Beside scan_words.json, a scan.xml or scan.json is a label.
    return by_stem | {_WORD_MARK.sub("", stem): path for stem, path in by_stem.items() if _WORD_MARK.search(stem)}
