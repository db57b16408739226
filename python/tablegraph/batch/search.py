"""Searches a folder to any depth, through links too, and names what it leaves out."""

from __future__ import annotations

import logging
import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

MOST_NAMED = 5

logger = logging.getLogger(__name__)


def search(folder: Path, endings: tuple[str, ...], companions: tuple[str, ...], errors: list[OSError]) -> list[Path]:
    """The files with one of the `endings`, in order. Folders that cannot be listed are added to `errors`.

    A file that has the name of a found one, and an ending among `companions`, belongs to it and needs no mention.
    """
    found: list[Path] = []
    left_out: list[Path] = []
    for parent, hidden_folders, names in _folders(folder, errors):
        wanted = {name for name in names if name.lower().endswith(endings) and _is_plain(parent / name)}
        stems = {_first_word(name) for name in wanted}
        found += [parent / name for name in sorted(wanted, key=_natural_order)]
        left_out += [parent / name for name in hidden_folders]
        for name in sorted(set(names) - wanted):
            is_companion = name.lower().endswith(companions) and _first_word(name) in stems
            is_systems = name.startswith("._") or (name.startswith(".") and not name.lower().endswith(endings))
            if not (is_companion or is_systems):
                left_out.append(parent / name)
    if left_out:
        named = ", ".join(str(path.relative_to(folder)) for path in left_out[:MOST_NAMED])
        rest = f" and {len(left_out) - MOST_NAMED:,} more" if len(left_out) > MOST_NAMED else ""
        logger.warning("%s: left out as hidden or of another kind: %s%s.", folder, named, rest)
    return found


def _folders(top: Path, errors: list[OSError]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Each folder once, with its hidden subfolders and its files. Links come last, so real names are preferred."""
    seen: set[Path] = set()
    starts = deque([top])
    while starts:
        for name, subfolders, files in os.walk(f"{starts.popleft()}{os.sep}", onerror=errors.append):
            parent = Path(name)
            if (place := parent.resolve()) in seen:
                subfolders.clear()
                continue
            seen.add(place)
            hidden = sorted(name for name in subfolders if name.startswith("."))
            subfolders[:] = sorted(set(subfolders).difference(hidden), key=_natural_order)
            links = [parent / name for name in subfolders if (parent / name).is_symlink()]
            # A link to a folder above the top would lead back round, by way of everything else that is there.
            starts += [link for link in links if link.resolve() not in top.resolve().parents]
            yield parent, hidden, files


def _is_plain(path: Path) -> bool:
    """Reading a pipe would never end. A broken link is an input, so that it fails with a message."""
    return not path.name.startswith(".") and (os.path.isfile(path) or not os.path.exists(path))  # noqa: PTH110, PTH113


def _first_word(name: str) -> str:
    return name.lower().split(".")[0].removesuffix("_words")


def _natural_order(name: str) -> tuple[str, str]:
    """Page 2 before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower()), name
