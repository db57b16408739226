"""Works out what a path holds, and indexes it."""

from __future__ import annotations

import logging
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from tablegraph_data.images import PAGE_SUFFIXES
from tablegraph_data.problems import DataError, Problem, unreadable
from tablegraph_data.records.framing import starts_like_records
from tablegraph_data.records.shards import absent_shards
from tablegraph_data.result_files import is_untouched_result
from tablegraph_data.sources import voc
from tablegraph_data.sources.labelled import LabelledFiles, is_label
from tablegraph_data.sources.labelled_pages import LabelledPages
from tablegraph_data.sources.labelled_tables import LabelledTables
from tablegraph_data.sources.part import Names, Part, Unreadable
from tablegraph_data.sources.path_lists import read_path_list
from tablegraph_data.sources.pubtabnet import PubTabNet, is_pubtabnet
from tablegraph_data.sources.record_files import open_records
from tablegraph_data.table import Example, PageExample

SPLITS = ("train", "val", "test")
MAX_LIST_DEPTH = 4
_TEXT_SUFFIXES = (".json", ".xml", ".jsonl", ".txt")

logger = logging.getLogger(__name__)


@dataclass
class Findings:
    """What a path holds, indexed but not yet read."""

    tables: list[Part[Example]] = field(default_factory=list)
    pages: list[Part[PageExample]] = field(default_factory=list)
    left_out: list[Problem] = field(default_factory=list)  # files that are no example
    missing: list[Problem] = field(default_factory=list)  # reasons to refuse the whole source

    def without_cropped_pages(self) -> Findings:
        """Leaves a folder of cropped tables to be read as tables alone, as reading it again as pages adds nothing."""
        pages = [part for part in self.pages if not (isinstance(part, LabelledPages) and part.holds_cropped_tables())]
        is_any_readable = not all(isinstance(part, Unreadable) for part in pages)
        return replace(self, pages=pages if is_any_readable else [])


def discover(path: Path) -> Findings:
    """Raises nothing: whatever is wrong is among the findings."""
    explorer = _Explorer()
    findings = explorer.findings
    if not path.exists():
        findings.missing.append(Problem(str(path), "path", "a file or folder", "that it does not exist", "Correct it."))
        return findings
    explorer.add(path)
    findings.left_out += explorer.unlabelled_images()
    if not findings.missing and not any(map(len, findings.tables)) and not any(map(len, findings.pages)):
        remedy = "The source is empty. It needs images with labels beside them, or a layout that docs/data.md names."
        findings.missing.append(Problem(str(path), "content", "labelled tables", "none", remedy))
    if len(explorer.splits) > 1:
        splits = ", ".join(sorted(explorer.splits))
        logger.warning("%s holds the splits %s, and all are used. Name a split's folder to keep to it.", path, splits)
    return findings


def _split_name(name: str) -> tuple[str, str]:
    """Stem and ending, the latter in lower case. Far faster than Path, which matters for a million files."""
    stem, dot, ending = name.rpartition(".")
    return (stem, dot + ending.lower()) if dot else (name, "")


def _is_records(path: Path) -> bool:
    return ".tfrecord" in path.name.lower() or path.suffix.lower() in (".tfrec", ".record") or starts_like_records(path)


def _has_lost_its_image(path: Path) -> bool:
    """Results lie beside corrected ones, often without their images. Unless edited, they are nobody's labels."""
    return not path.name.endswith(voc.WORDS_SUFFIX) and is_label(path) and not is_untouched_result(path)


class _Explorer:
    def __init__(self) -> None:
        self.findings = Findings()
        self.splits: set[str] = set()
        self._open_folders: set[Path] = set()
        self._open_lists: set[Path] = set()
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._loose_images: list[tuple[Path, list[str]]] = []
        self._annotated_stems: set[str] = set()
        self._pubtabnet_folders: set[Path] = set()

    def add(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_folder(path)
            else:
                self._add_file(path)
        except DataError as error:
            self.findings.missing += error.problems
        except OSError as error:
            self.findings.missing.append(unreadable(path, error))

    def unlabelled_images(self) -> list[Problem]:
        remedy = "Put its label beside it, or move the image away. It is left out."
        return [
            Problem(str(folder / name), "label", f"{_split_name(name)[0]}.json", "no label", remedy)
            for folder, names in self._loose_images
            if self._pubtabnet_folders.isdisjoint((folder, folder.parent))
            for name in names
            if _split_name(name)[0] not in self._annotated_stems
        ]

    def _add_file(self, path: Path) -> None:
        stem, ending = _split_name(path.name)
        if not path.is_file():
            raise OSError(0, "not a regular file")
        if ending in (".json", *PAGE_SUFFIXES):
            stems = {stem.lower(), path.name.lower()}
            kin = {name for stem in stems for name in self._names_by_stem(path.parent).get(stem, ())}
            self._add_labels(path.parent, _by_ending(kin), named=True)
        elif ending == ".xml":
            self._add_voc(path.parent, [path.name])
        elif ending == ".jsonl" or (ending == ".txt" and is_pubtabnet(path)):
            self._add_pubtabnet(path)
        elif _is_records(path):
            self._add_records(path)
        else:
            self._add_list(path)

    def _names_by_stem(self, folder: Path) -> dict[str, list[str]]:
        """Kept, as a list may name every file of a large folder."""
        if folder not in self._listings:
            listing = self._listings[folder] = defaultdict[str, list[str]](list)
            for path in folder.iterdir():
                listing[path.name.lower()].append(path.name)
                listing[path.stem.lower()].append(path.name)
        return self._listings[folder]

    def _add_list(self, path: Path) -> None:
        if path.resolve() in self._open_lists or len(self._open_lists) >= MAX_LIST_DEPTH:
            found = "a list that includes itself, or is nested too deeply"
            raise DataError(Problem(str(path), "path", "data", found, "List the data itself."))
        self._open_lists.add(path.resolve())
        for number, entry, listed in read_path_list(path):
            if listed is None:
                remedy = "Give one existing path a line: absolute, or from the list's folder or the working folder."
                found = f"that {entry!r} does not exist"
                self.findings.missing.append(Problem(f"{path}, line {number}", "path", "a path", found, remedy))
            else:
                self.add(listed)
        self._open_lists.remove(path.resolve())

    def _add_folder(self, folder: Path) -> None:
        if (real := folder.resolve()) in self._open_folders:
            return  # a link back to a parent
        is_named = not self._open_folders
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
        subfolders = {entry.name for entry in visible if entry.is_dir()}
        files = {entry.name for entry in visible if entry.is_file() or entry.is_symlink()}  # broken links get reported
        names = _by_ending(files - subfolders)
        if is_named and folder.absolute().name in SPLITS and names["page"] and not (names[".json"] or names[".xml"]):
            self._add_pubtabnet_split(folder)
        self._add_labels(folder, names, named=False)
        labelled = {_split_name(name)[0] for name in names[".json"]}
        annotations = [name for name in names[".xml"] if _split_name(name)[0] not in labelled]
        if any(voc.is_annotation(folder / name) for name in annotations[:3]):
            self._add_voc(folder, annotations)
        for name in names[".jsonl"] + names[".txt"]:
            if is_pubtabnet(folder / name):
                self._add_pubtabnet(folder / name)
        self._add_record_files(folder, names["other"])
        self._open_folders.add(real)
        for name in sorted(subfolders):
            self.add(folder / name)
        self._open_folders.remove(real)

    def _add_labels(self, folder: Path, names: dict[str, list[str]], *, named: bool) -> None:
        pages: dict[str, list[str]] = defaultdict(list)
        for name in names["page"]:
            pages[_split_name(name)[0].lower()].append(name)
            pages[name.lower()].append(name)  # scan.png.json tells scan.png from scan.jpg
        image_of_label, claimed = {}, set()
        for label in names[".json"]:
            stem, path = _split_name(label)[0], folder / label
            images = pages.get(stem.lower(), [])
            images = [name for name in images if _split_name(name)[0] == stem] or images
            claimed.update(images)
            if len(images) == 1:
                image_of_label[label] = images[0]
            elif images or named or _has_lost_its_image(path):
                remedy = "Keep one image or PDF of that name beside the label."
                problem = Problem(str(path), "image", f"one image named {stem}", " and ".join(images) or "none", remedy)
                self.findings.tables.append(Unreadable((problem,)))
                self.findings.pages.append(Unreadable((problem,)))
        if image_of_label:
            files = LabelledFiles(folder, image_of_label)
            self.findings.tables.append(LabelledTables(files))
            self.findings.pages.append(LabelledPages(files))
        self._loose_images.append((folder, [name for name in names["page"] if name not in claimed]))

    def _add_voc(self, folder: Path, names: list[str]) -> None:
        self.findings.tables.append(voc.VocTables(folder, Names(names)))
        self._annotated_stems.update(_split_name(name)[0] for name in names)
        self.splits.update({folder.name}.intersection(SPLITS))

    def _add_pubtabnet(self, path: Path, split: str | None = None) -> None:
        self.findings.tables.append(part := PubTabNet(path, split))
        self._pubtabnet_folders.add(path.parent)
        self.splits.update(part.splits)

    def _add_pubtabnet_split(self, images: Path) -> None:
        """PubTabNet's splits share one file, so a split is named by its folder of images."""
        for path in filter(is_pubtabnet, sorted(images.absolute().parent.glob("*.jsonl"))):
            self._add_pubtabnet(path, images.absolute().name)
            self._pubtabnet_folders.add(images)

    def _add_records(self, path: Path) -> None:
        parts, holds_pages = open_records(path)
        (self.findings.pages if holds_pages else self.findings.tables).extend(parts)

    def _add_record_files(self, folder: Path, names: list[str]) -> None:
        for name in names:
            try:
                if _is_records(folder / name):
                    self._add_records(folder / name)
            except OSError as error:
                self.findings.tables.append(Unreadable((unreadable(folder / name, error),)))
        if absent := absent_shards(names):
            found, remedy = f"{len(absent)} missing, such as {absent[0]}", "Copy or convert the set again."
            self.findings.left_out.append(Problem(str(folder), "shards", "every shard of the set", found, remedy))


def _by_ending(names: Iterable[str]) -> dict[str, list[str]]:
    """Sorted names under "page", ".json", ".xml", ".jsonl", ".txt" and "other"."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        ending = _split_name(name)[1]
        group = "page" if ending in PAGE_SUFFIXES else ending if ending in _TEXT_SUFFIXES else "other"
        groups[group].append(name)
    return groups
