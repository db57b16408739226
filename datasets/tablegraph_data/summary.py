"""The statistics that `tablegraph check` ends with."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict

import numpy as np

from tablegraph_data.geometry import heights
from tablegraph_data.loaded import Loaded
from tablegraph_data.table import Example, PageExample, box_array

BUCKET_STEP = 8  # words
MAX_BUCKETS = 12
PADDING_TARGET = 0.15
WHOLE_SHARE = 0.95  # of the tables, which the suggested training.max_words keeps whole

_QUANTILES = {"min": 0, "median": 0.5, "90%": 0.9, "99%": 0.99, "max": 1}


class PageSummary:
    """Counts of whole pages."""

    def __init__(self) -> None:
        self.usable = 0
        self.unusable = 0
        self._traits: Counter[str] = Counter()

    def add(self, loaded: Loaded[PageExample]) -> None:
        """Counts a usable page."""
        page = loaded.example
        self.usable += 1
        self._traits["with no table"] += not page.tables
        self._traits["tables on them"] += len(page.tables)
        self._traits["tables with only a box, which train the finder only"] += sum(not t.cells for t in page.tables)
        self._traits["captions and notes with a box"] += sum(
            bool(t.caption_box) + bool(t.notes_box) for t in page.tables
        )
        self._traits["tolerated boxes"] += len(page.tolerated)

    def lines(self) -> list[str]:
        """As they are printed."""
        return [f"pages: {self.usable:,} usable, {self.unusable:,} unusable", *_count_lines(self._traits)]


class TableSummary:
    """Counts and sizes of tables with cells."""

    def __init__(self) -> None:
        self.usable = 0
        self.unusable = 0
        self._traits: Counter[str] = Counter()
        self._measures: dict[str, array[float]] = defaultdict(lambda: array("f"))

    def add(self, loaded: Loaded[Example]) -> None:
        """Counts and measures a usable table."""
        example, table = loaded.example, loaded.example.table
        self.usable += 1
        self._traits["with spans"] += any(cell.rowspan * cell.colspan > 1 for cell in table.cells)
        self._traits["with header flags"] += any(cell.header is not None for cell in table.cells)
        self._traits["with cell boxes only, whose words OCR will find"] += not table.words
        self._traits["with dot leaders in their text, which are left out"] += loaded.leader_dots > 0
        self._traits["words in no cell"] += sum(word.cell is None for word in table.words)
        self._traits["words moved by corrections"] += len(loaded.moves)
        self._traits["boxes clamped to their image"] += example.repaired_boxes
        measures: dict[str, float] = dict(zip(("rows", "columns"), table.shape, strict=True))
        measures["image height"], measures["image width"] = example.image.shape
        if table.words:
            measures |= {"words": len(table.words), "word height": float(np.median(heights(box_array(table.words))))}
        for name, value in measures.items():
            self._measures[name].append(value)

    def lines(self, max_words: int) -> list[str]:
        """As they are printed. Training cuts a table of more than `max_words` into windows."""
        lines = [f"tables: {self.usable:,} usable, {self.unusable:,} unusable"]
        lines += _count_lines(self._traits)
        if self._measures:
            lines += ["", " " * 13 + "".join(f"{name:>8}" for name in _QUANTILES)]
        for name, values in self._measures.items():
            quantiles = np.quantile(values, list(_QUANTILES.values()))
            lines.append(f"{name:13}" + "".join(f"{value:8,.0f}" for value in quantiles))
        if "words" in self._measures:
            lines += ["", *_bucket_lines(np.array(self._measures["words"], int), max_words)]
        elif self.usable:
            lines += ["", "suggested buckets: none yet. Check the shards that `tablegraph convert` makes by OCR."]
        return lines


def _count_lines(counts: Counter[str]) -> list[str]:
    return [f"  {count:,} {what}" for what, count in counts.items() if count]


def suggest_buckets(word_counts: np.ndarray) -> tuple[list[int], float]:
    """The fewest quantiles of the word count that keep padding within the target, and the share of padding."""
    for count in range(1, MAX_BUCKETS + 1):
        quantiles = np.quantile(word_counts, np.linspace(0, 1, count + 1)[1:])
        limits = np.unique(np.ceil(quantiles / BUCKET_STEP).astype(int) * BUCKET_STEP)
        padding = 1 - word_counts.sum() / limits[np.searchsorted(limits, word_counts)].sum()
        if padding <= PADDING_TARGET:
            break
    return limits.tolist(), float(padding)


def _bucket_lines(word_counts: np.ndarray, max_words: int) -> list[str]:
    limits, padding = suggest_buckets(word_counts.clip(max=max_words))
    lines = [f"suggested buckets: {limits} words, {padding:.0%} padding. Training sorts tables into buckets by itself."]
    if large := int((word_counts > max_words).sum()):
        most = int(np.ceil(np.quantile(word_counts, WHOLE_SHARE) / BUCKET_STEP)) * BUCKET_STEP
        lines.append(
            f"tables over {max_words} words, the default training.max_words: {large:,}. "
            "They are trained on in windows of rows."
        )
        if most > max_words:
            gain = f"keep {WHOLE_SHARE:.0%} of the tables whole"
            lines.append(f"training.max_words={most} would {gain}, at a cost in time and memory.")
    return lines
