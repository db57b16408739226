"""Finds the inputs, gives each a name of its own among the results, and pairs it with its words."""

from __future__ import annotations

import itertools
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tablegraph_data.errors import InputError
from tablegraph_data.images import PAGE_SUFFIXES

_WORD_SUFFIXES = (".tsv", ".hocr", ".alto", ".xml", ".json", ".html", ".xhtml", ".htm", ".txt")  # by preference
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
    path: Path
    name: Path  # of its result within the output folder, without the ending
    words: Path | None = None
    problem: str | None = None  # why it cannot be read, where that is known from the start


def find_inputs(paths: Iterable[Path], words: Path | None) -> list[Input]:
    """Folders are searched to any depth, and their subfolders recur among the results."""
    subfolders: dict[Path, Path] = {}
    unreadable: list[OSError] = []
    seen = set()
    for given in paths:
        for path in _walk(given, unreadable) if given.is_dir() else [given]:
            if (place := path.parent.resolve() / path.name) not in seen:
                seen.add(place)
                subfolders[path] = path.parent.relative_to(given) if path != given else Path()
    names = _distinct_names(subfolders)
    inputs = [Input(path, names[path], words) for path in subfolders]
    if words and words.is_dir():
        _pair_with_words(inputs, words)
    for error in unreadable:
        problem = f"{error.filename} cannot be listed: {error.strerror}. Check its rights."
        inputs.append(Input(Path(error.filename), Path(), problem=problem))
    if not inputs:
        raise InputError(f"found no image or PDF in {', '.join(map(str, paths))}. Check the path and the endings.")
    return inputs


def _walk(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files, key=_natural_order):
            if not name.startswith(".") and name.lower().endswith(PAGE_SUFFIXES):
                yield Path(parent, name)


def _natural_order(name: str) -> tuple[str, str]:
    """Page 2 before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower()), name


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


def _pair_with_words(inputs: list[Input], folder: Path) -> None:
    word_files = cache(_word_files_by_stem)
    for item in inputs:
        stems = [folded(stem) for stem in (item.path.name, item.name.name, item.path.stem)]
        candidates = (word_files(place).get(stem) for place in (folder / item.name.parent, folder) for stem in stems)
        item.words = next(filter(None, candidates), None)
        if item.words is None:
            item.problem = (
                f"{item.path} has no words in {folder}: there is no {item.path.stem}.json, .tsv, .hocr or .xml. "
                "Add that file, or read this input without --words."
            )


def _word_files_by_stem(folder: Path) -> dict[str, Path]:
    paths = [path for path in folder.glob("*") if path.suffix.lower() in _WORD_SUFFIXES]
    paths.sort(key=lambda path: (_WORD_SUFFIXES.index(path.suffix.lower()), path), reverse=True)  # the last one wins
    by_stem = {folded(path.stem): path for path in paths}
    # Beside scan_words.json, a scan.xml or scan.json is a label.
    return by_stem | {_WORD_MARK.sub("", stem): path for stem, path in by_stem.items() if _WORD_MARK.search(stem)}
