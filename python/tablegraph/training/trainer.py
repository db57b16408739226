"""The training loop. It serves one device or many machines, on TensorFlow or JAX."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from keras import ops

from tablegraph.arrays import Arrays
from tablegraph.training.backends import Backend
from tablegraph.training.batches import Batch
from tablegraph.training.memory import MemoryPlan, release_freed_memory
from tablegraph.training.monitor import Monitor
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.optimizer import Optimizer
from tablegraph.training.padding import EXAMPLES, Axis, Padding
from tablegraph.training.run_folder import VECTORS, Checkpoint, Record, RunFolder
from tablegraph.training.schedule import Schedule
from tablegraph.training.task import Task
from tablegraph.training.validation import ValidationSet, in_batches, validate
from tablegraph_data.errors import InputError
from tablegraph_ops.tensors import Tensor

_MAX_NON_FINITE_IN_A_ROW = 20
_SECONDS_A_VALIDATION_BATCH = 0.12
_UPDATED = ("weights", "momentum", "squares")
_BATCH_AXIS = Axis(multiple=1, least=1)


class Trainer:
    """`folder` is None on every worker but the chief, which alone validates and writes."""

    def __init__(self, task: Task, backend: Backend, memory: MemoryPlan, folder: RunFolder | None) -> None:
        self.task, self.config, self.backend, self.memory, self.folder = task, task.config, backend, memory, folder
        self.network = FlatNetwork(task)
        self._gradient = backend.gradient_function(self.network)
        self._predict = backend.prediction_function(self.network)
        self._update = backend.compile(Optimizer(self.network, self.config.training.weight_decay).update)
        self.vectors: dict[str, Tensor] = {}
        self.record = Record()

    def restore(self, checkpoint: Checkpoint | None, start_weights: Arrays | None) -> None:
        """Take up the chief's state. Other workers need no access to its files."""
        state = np.zeros((len(VECTORS), self.network.size), np.float32)
        self.record = checkpoint.record if checkpoint else Record()
        if checkpoint:
            state[:] = [self.network.flatten(checkpoint.vectors[name]) for name in VECTORS]
        elif self.folder:
            state[0] = state[-1] = self.network.initial_weights(start_weights)
        shared = ops.unstack(self.backend.sum_over_workers(ops.convert_to_tensor(state)))
        self.vectors = dict(zip(VECTORS, shared, strict=True))
        position = np.array([self.record.step, self.record.finished], np.float64)
        step, finished = np.rint(self.backend.sum_over_workers(position))
        self.record.step, self.record.finished = int(step), bool(finished)

    def run(self, steps: Iterator[list[Batch]], validation: ValidationSet, stop_requested: Callable[[], bool]) -> None:
        """Train until the schedule ends or any worker is asked to stop. Whatever ends it, the last step is saved."""
        training, record = self.config.training, self.record
        self.schedule = Schedule(training, record.seconds)
        board = self.folder.path / "tensorboard" if self.folder else None
        self.monitor = Monitor(self.task, board, record, self.schedule.progress(record.step))
        self._saved_step, self._non_finite_in_a_row = record.step, 0
        try:
            first_step = record.step + 1
            progress, stop = self._agree(stop_requested())
            while not stop and (progress < 1 or record.step == 0):
                rate = self.schedule.learning_rate(record.step, min(progress, 1))
                seconds = self._step(steps, rate)
                if record.step == first_step:
                    batches = sum(1 for examples in validation.values() for _ in in_batches(self.task, examples))
                    self.schedule.reserve_for_the_end(seconds, _SECONDS_A_VALIDATION_BATCH * batches + seconds / 2)
                progress, stop = self._agree(stop_requested())
                self.monitor.advance(progress)
                if record.step % training.log_steps == 0 or progress >= 1:
                    self.monitor.log(rate)
                    release_freed_memory()
                if record.step % training.validation_steps == 0 and progress < 1:
                    self._validate(validation)
                if record.step % training.checkpoint_steps == 0:
                    self.save()
            if progress >= 1 and record.step:
                self._validate(validation)
                record.finished = True
        except (InputError, MemoryError):  # raised between updates, so the state is sound
            if record.step != self._saved_step:
                self.save()
            raise
        finally:
            self.monitor.close()
        self.save()

    def _agree(self, stop: bool) -> tuple[float, bool]:
        """The chief's clock counts, and one worker's wish to stop."""
        progress = self.schedule.progress(self.record.step) if self.folder else 0.0
        progress, stops = np.asarray(self.backend.sum_over_workers(np.array([progress, stop], np.float64)))
        return round(float(progress), 12), bool(stops)

    def _step(self, steps: Iterator[list[Batch]], rate: float) -> float:
        """Take one step, and return the seconds that it took apart from waiting for data."""
        started = time.perf_counter()
        batches = next(steps)
        loaded = time.perf_counter()
        gradient, statistics, padded_words = self._accumulate(batches)
        gradient = self.backend.sum_over_workers(gradient)
        sizes = [self.task.size(example) for batch in batches for example in batch.examples]
        totals = np.concatenate([[sum(sizes), padded_words, len(sizes)], np.asarray(statistics)], dtype=np.float64)
        counts, sums, running = np.split(self.backend.sum_over_workers(totals), [3, 3 + len(self.network.statistics)])
        words, padded_words, examples = counts.tolist()
        losses = dict(zip(self.network.statistics, sums.tolist(), strict=True))
        clamped = losses.pop("repaired_boxes")

        vectors, step = self.vectors, self.record.step + 1
        given = [np.array(values, np.float32) for values in (running / words, step, rate)]
        *updated, norm = self._update(*(vectors[name] for name in _UPDATED), gradient / words, *given)
        if np.isfinite(losses["total"] + sum(float(ops.sum(vector)) for vector in updated)):
            vectors.update(zip(_UPDATED, updated, strict=True))
            self._non_finite_in_a_row = 0
            self.monitor.count(updates=1, gradient_norms=float(norm))
            self.monitor.count(**{f"loss/{name}": loss for name, loss in losses.items()})
        else:
            self._non_finite_in_a_row += 1
            self.monitor.count(non_finite_steps=1)
            if self._non_finite_in_a_row >= _MAX_NON_FINITE_IN_A_ROW:
                raise InputError(
                    f"the loss was not finite for {self._non_finite_in_a_row} steps in a row; none of them reached "
                    "the weights.\nLower training.learning_rate and set a new run_dir."
                )
        self.record.step = step

        skipped = [message for batch in batches for message in batch.tally.skipped]
        if self.folder:
            self.folder.list_skipped(skipped)
        else:
            for message in skipped:
                self.monitor.say(f"skipped: {message}")
        self.monitor.count(
            words=words,
            padded_words=padded_words,
            repaired_boxes=clamped + sum(batch.tally.repaired_boxes for batch in batches),
            skipped_examples=len(skipped),
            loader_seconds=loaded - started,
            step_seconds=time.perf_counter() - started,
            **{self.task.noun: examples, f"windowed_{self.task.noun}": sum(batch.tally.windowed for batch in batches)},
        )
        return time.perf_counter() - loaded

    def _accumulate(self, batches: Sequence[Batch]) -> tuple[Tensor, Tensor, int]:
        """This worker's summed gradient and statistics, in as many parts as memory demands, and its padded words."""
        backend = self.backend
        while True:
            parts = [part for batch in batches for part in self.memory.split(batch.examples, self._round_up)]
            gradient, statistics, padded_words = 0.0, 0.0, 0
            try:
                for start in range(0, len(parts), backend.replicas):
                    some = parts[start : start + backend.replicas]
                    padded = [self._stack(part.examples, part.padding) for part in some]
                    more_gradient, more_statistics = self._gradient(self.vectors["weights"], padded)
                    gradient, statistics = gradient + more_gradient, statistics + more_statistics
                    padded_words += sum(part.padding.sizes[EXAMPLES] * part.padding.sizes["words"] for part in some)
                return gradient, statistics, padded_words
            except MemoryError:
                if all(len(part.examples) == 1 for part in parts):
                    raise
                self.memory.budget = max(part.bytes for part in parts if len(part.examples) > 1) // 2
                self.monitor.say("The device ran out of memory. Halving the batch and accumulating gradients.")

    def _round_up(self, name: str, size: int) -> int:
        return self.backend.round_up(_BATCH_AXIS if name == EXAMPLES else self.task.axes[name], size)

    def _stack(self, examples: Sequence[Arrays], padding: Padding) -> Arrays:
        sizes = np.zeros(padding.sizes[EXAMPLES], np.float32)
        sizes[: len(examples)] = [self.task.size(example) for example in examples]
        seed = np.random.SeedSequence([self.config.seed, self.record.step, int(sizes.sum())]).generate_state(1)[0] >> 1
        return self.task.stack(examples, padding) | {"size": sizes, "seed": np.full(len(sizes), seed, np.int32)}

    def _validate(self, validation: ValidationSet) -> None:
        if not self.folder:
            return
        task, weights = self.task, self.vectors["weights"]

        def predict(examples: Sequence[Arrays]) -> tuple[Arrays, float]:
            outputs, loss = self._predict(weights, self._stack(examples, task.plan_padding(examples, self._round_up)))
            return outputs, float(loss)

        result = validate(task, validation, predict)
        self.monitor.show(result)
        if not self.record.best or task.merit(result.scores) >= task.merit(self.record.best):
            self.vectors["best"], self.record.best = weights, {"step": self.record.step, **result.scores}

    def named(self, vector: str) -> Arrays:
        return self.network.named(np.asarray(self.vectors[vector]))

    def save(self) -> None:
        self._saved_step, self.record.seconds = self.record.step, self.schedule.seconds
        if self.folder:
            self.folder.save(Checkpoint(self.config.model, {name: self.named(name) for name in VECTORS}, self.record))
