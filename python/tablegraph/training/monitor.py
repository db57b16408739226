"""What a person sees of a run: the progress bar, TensorBoard and the totals behind the summary."""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil
from tqdm import tqdm

from tablegraph.training.board import Board
from tablegraph.training.run_folder import Record
from tablegraph.training.task import Task, Validation


def _counts(noun: str) -> tuple[str, ...]:
    return "repaired_boxes", "skipped_examples", f"windowed_{noun}", "non_finite_steps"


def _rates(totals: dict[str, float], noun: str) -> dict[str, float]:
    seconds = max(totals.get("step_seconds", 0), 1e-9)
    return {
        f"{noun}_per_second": totals.get(noun, 0) / seconds,
        "loader_share": totals.get("loader_seconds", 0) / seconds,
        "padded_share": 1 - totals.get("words", 1) / totals.get("padded_words", 1),
    }


def summary(record: Record, noun: str) -> dict[str, object]:
    """The content of metrics.json. `noun` is the task's word for its examples."""
    return {
        "steps": record.step,
        "minutes": round(record.seconds / 60, 2),
        **{name: int(record.totals.get(name, 0)) for name in (noun, *_counts(noun), "peak_memory_mb")},
        **{name: round(value, 3) for name, value in _rates(record.totals, noun).items()},
        "validation": {name: round(value, 4) for name, value in record.best.items()},
    }


class Monitor:
    """With no `folder`, as on every worker but the chief, it only counts."""

    def __init__(self, task: Task, folder: Path | None, record: Record, progress: float) -> None:
        self.task, self.record = task, record
        self.recent: dict[str, float] = defaultdict(float)
        self.board = Board(folder, record.step + 1) if folder else None
        if self.board:
            self.board.add_text(record.step + 1, "config", task.config.to_yaml())
        self.bar = tqdm(
            total=1.0,
            initial=min(progress, 1.0),
            disable=folder is None,
            smoothing=0.02,
            mininterval=0.5 if sys.stderr.isatty() else 30,
            bar_format="{percentage:3.0f}%|{bar:20}| {remaining} left{postfix}",
        )

    def count(self, **amounts: float) -> None:
        for name, amount in amounts.items():
            self.recent[name] += amount
            self.record.totals[name] = self.record.totals.get(name, 0) + amount

    def advance(self, progress: float) -> None:
        self.bar.update(min(progress, 1.0) - self.bar.n)

    def log(self, learning_rate: float) -> None:
        memory = _memory_mb()
        self.record.totals["peak_memory_mb"] = max(self.record.totals.get("peak_memory_mb", 0), memory)
        noun = self.task.noun
        words, rates = max(self.recent["words"], 1), _rates(self.recent, noun)
        losses = {name: value / words for name, value in self.recent.items() if name.startswith("loss/")}
        self._write(
            losses
            | {"training/learning_rate": learning_rate, "speed/memory_mb": memory}
            | {"training/gradient_norm": self.recent["gradient_norms"] / max(self.recent["updates"], 1)}
            | {f"speed/{name}": value for name, value in rates.items()}
            | {f"data/{name}": self.record.totals.get(name, 0) for name in _counts(noun)}
        )
        speed = rates[f"{noun}_per_second"]
        status = f"step {self.record.step}, loss {losses.get('loss/total', math.nan):.3f}, {speed:.0f} {noun}/s"
        self.bar.set_postfix_str(status, refresh=False)
        self.recent.clear()

    def show(self, validation: Validation) -> None:
        scores, step = validation.scores, self.record.step
        self._write({f"validation/{name}": value for name, value in scores.items()})
        if self.board:
            self.board.add_pictures(step, validation.pictures)
        self.say(f"step {step}: {self.task.headline(scores)}")

    def say(self, message: str) -> None:
        """On a line of its own, clear of the progress bar."""
        self.bar.write(message, file=sys.stderr)

    def _write(self, scalars: dict[str, float]) -> None:
        if self.board:
            self.board.add_scalars(self.record.step, scalars)

    def close(self) -> None:
        self.bar.close()


def _memory_mb() -> float:
    """Resident in this process and its loaders."""
    total, process = 0, psutil.Process()
    for each in (process, *process.children()):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total / 2**20
