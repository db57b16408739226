"""Judges a page's tables by a few facts about it, which are far cheaper to label than every cell.

NAME.facts.json stands beside the document:

    {"page": 1,
     "tables": [{"rows": [["Item", "Qty"], ["Bolt M8", "40"]], "outside": ["Invoice no."]}],
     "tolerated": [[40, 90, 300, 160]]}

Some table must have all those `rows`, in the same columns, and none of the `outside` texts. A spanning cell's text
stands in its first slot. Any table beyond those listed must have its centre in a `tolerated` box.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tablegraph.evaluation.canonical import canonical_text
from tablegraph_data.geometry import centred_in
from tablegraph_data.table import Table

SUFFIX = ".facts.json"


@dataclass
class Facts:
    document: Path
    page: int
    tables: list[dict[str, Any]]
    tolerated: list[list[float]]

    def hold_for(self, found: list[Table]) -> bool:
        others = list(found)
        for wanted in self.tables:
            match = next((table for table in others if _fits(table, wanted)), None)
            if match is None:
                return False
            others.remove(match)
        return all(centred_in(np.array(table.box), np.reshape(self.tolerated, (-1, 4))).any() for table in others)


def load_facts(folder: Path) -> list[Facts]:
    documents = {path.stem: path for path in folder.iterdir() if path.suffix != ".json"}
    stated = {path.name.removesuffix(SUFFIX): json.loads(path.read_bytes()) for path in folder.glob("*" + SUFFIX)}
    return [
        Facts(documents[name], facts.get("page", 1), facts["tables"], facts.get("tolerated", []))
        for name, facts in sorted(stated.items())
    ]


def _fits(table: Table, wanted: dict[str, Any]) -> bool:
    slots = np.full(table.shape, "", object)
    for cell in table.cells:
        slots[cell.row, cell.col] = canonical_text(cell.text)
    by_texts = {tuple(filter(None, row)): row for row in slots[::-1].tolist()}
    rows = [list(map(canonical_text, row)) for row in wanted["rows"]]
    own = [by_texts.get(tuple(filter(None, row))) for row in rows]
    if None in own or any(canonical_text(text) in "".join(slots.flat) for text in wanted.get("outside", ())):
        return False
    true_columns, own_columns = (list(filter(any, zip(*some, strict=False))) for some in (rows, own))
    return true_columns == own_columns
