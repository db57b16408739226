"""How far a run has come, by steps or by the clock, and the learning rate at that point."""

from __future__ import annotations

import time

import psutil

from tablegraph.config import TrainingConfig

_EXPORT_FACTOR = 3.0  # an export takes up to this many times as long as the first step, which traces the same graph
_EXIT_SECONDS = 4.0


class Schedule:
    def __init__(self, config: TrainingConfig, earlier_seconds: float) -> None:
        self.config = config
        self._start = time.monotonic() - (time.time() - psutil.Process().create_time()) - earlier_seconds
        self._reserve = _EXIT_SECONDS

    @property
    def seconds(self) -> float:
        """Since the process started, plus what the run took before it was resumed."""
        return time.monotonic() - self._start

    def reserve_for_the_end(self, first_step_seconds: float, validation_seconds: float) -> None:
        """Measured on this machine, so that a slow or busy one keeps to `max_minutes` too."""
        self._reserve = _EXIT_SECONDS + _EXPORT_FACTOR * first_step_seconds + 1.5 * validation_seconds

    def progress(self, step: int) -> float:
        """From 0 to 1. The clock decides only where it is ahead of the steps."""
        steps, minutes = self.config.max_steps, self.config.max_minutes
        by_clock = self.seconds / max(60 * minutes - self._reserve, 1e-3) if minutes else 0.0
        return max(step / steps if steps else 0.0, by_clock)

    def learning_rate(self, step: int, progress: float) -> float:
        """Up in a line, level, then down in a line to 0 over the last `decay_share` of the run."""
        warmup = min((step + 1) / (self.config.warmup_steps + 1), 1)
        return self.config.learning_rate * warmup * min(max(1 - progress, 0) / self.config.decay_share, 1)
