"""The inputs under review, each with its scan and its label. No other file can be reached through the server."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from tablegraph.batch.files import kept_beside
from tablegraph_data.errors import InputError
from tablegraph_data.images import PAGE_SUFFIXES
from tablegraph_data.sources.labelled import is_label


@dataclass(frozen=True)
class ReviewedInput:
    """A scan and its label, of which one may be missing."""

    name: str  # as the page lists it
    scan: Path | None  # the image or PDF; None if only its result is there
    label: Path  # its result, corrected or not, or where that will be saved

    @property
    def scan_beside_label(self) -> Path | None:
        """Where fine-tuning looks for the scan."""
        if self.scan is None or self.scan.parent == self.label.parent:
            return self.scan
        return self.label.with_name(self.scan.name)


class Folder:
    """`scans` is a second folder with the inputs, where the results were written apart from them."""

    def __init__(self, root: Path, scans: Path | None = None) -> None:
        for folder in filter(None, (root, scans)):
            if not folder.is_dir():
                raise InputError(f"{folder} is no folder. Name a folder of scans and their results.")
        self.root = root.resolve()
        self._scans = scans.resolve() if scans else self.root
        self.inputs: dict[str, ReviewedInput] = {}
        self.refresh()
        if not self.inputs:
            raise InputError(f"found no image, PDF or result in {root}. Check the path and the endings.")

    def refresh(self) -> None:
        """Looks at the disk again."""
        own = _files(self.root, leaving_out=self._scans)
        apart = _files(self._scans, leaving_out=self.root) if self._scans != self.root else {}
        inputs = []
        for subfolder in sorted({*own, *apart}):
            # A scan that was copied beside its label stands for the one that it was copied from.
            files = {path.name: path for path in (*apart.get(subfolder, ()), *own.get(subfolder, ()))}
            scans = [path for name, path in files.items() if name.lower().endswith(PAGE_SUFFIXES)]
            labels = [path for path in own.get(subfolder, ()) if path.suffix.lower() == ".json"]
            inputs += self._paired(subfolder, scans, labels)
        self.inputs = {item.name: item for item in inputs}

    def find(self, name: str) -> ReviewedInput:
        """Links are followed anew each time, as one may have been made since the folder was listed."""
        if name not in self.inputs:
            raise InputError(f"{name} is not in the folder. Reload the page.")
        item = self.inputs[name]
        for path in filter(None, (item.scan, item.label, item.scan_beside_label)):
            if not any(path.resolve().is_relative_to(folder) for folder in (self.root, self._scans)):
                raise InputError(f"{path.name} is a link that leads out of the folder. Put the file itself there.")
        return item

    def _paired(self, subfolder: Path, scans: list[Path], labels: list[Path]) -> list[ReviewedInput]:
        """scan.png has the label scan.json, or scan.png.json where another scan shares its stem."""
        exact = {label.stem: label for label in labels}
        any_case = {label.stem.lower(): label for label in labels}
        stems = Counter(scan.stem.lower() for scan in scans)
        inputs = []
        for scan in scans:
            if stems[scan.stem.lower()] == 1:
                names = [scan.name, scan.stem]
                found = [any_case.get(name.lower()) for name in names]
            else:
                names, found = [scan.name], [exact.get(scan.name)]
            label = next(filter(None, found), self.root / subfolder / f"{names[-1]}.json")
            inputs.append(ReviewedInput((subfolder / scan.name).as_posix(), scan, label))
        claimed = {item.label for item in inputs}
        return inputs + [
            ReviewedInput((subfolder / label.name).as_posix(), None, label)
            for label in labels
            if label not in claimed and not kept_beside(label) and not label.is_symlink() and is_label(label)
        ]


def _files(root: Path, leaving_out: Path) -> dict[Path, list[Path]]:
    """By subfolder, without hidden ones."""
    found = defaultdict(list)
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != leaving_out]
        found[Path(parent).relative_to(root)] = [Path(parent, name) for name in names if not name.startswith(".")]
    return found
