"""Works out what a path holds."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from tablegraph_data.images import IMAGE_SUFFIXES
from tablegraph_data.problems import Problem
from tablegraph_data.sources.labelled import LabelledImages
from tablegraph_data.sources.part import Part


@dataclass
class Findings:
    parts: list[Part] = field(default_factory=list)
    left_out: list[Problem] = field(default_factory=list)
    missing: list[Problem] = field(default_factory=list)


def discover(path: Path) -> Findings:
    findings = Findings()
    for folder, folders, names in os.walk(path):
        folders.sort()
        images = {os.path.splitext(n)[0]: n for n in names if n.lower().endswith((*IMAGE_SUFFIXES, ".pdf"))}
        pairs = {n: images[n[:-5]] for n in sorted(names) if n.endswith(".json") and n[:-5] in images}
        findings.parts.append(LabelledImages(Path(folder), pairs))
    if not sum(map(len, findings.parts)):
        findings.missing.append(Problem(str(path), "content", "labelled tables", "none", "Check the path."))
    return findings
