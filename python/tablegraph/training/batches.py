"""Batches of examples of like size. Each is a pure function of the seed and the step, so the loader has no state."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.training.mix import Key, Mix
from tablegraph.training.task import Tally, Task
from tablegraph_data.errors import InputError

CHUNK_BATCHES = 16  # examples are sorted by size within a chunk; more batches a chunk mean less padding
_MAX_FAILURES_IN_A_ROW = 200


@dataclass
class Batch:
    """The first batch of a chunk has the tally of all of it."""

    examples: list[Arrays]
    tally: Tally


def load_examples(
    task: Task, mix: Mix, key: Key, random: np.random.Generator, tally: Tally, training: bool
) -> list[Arrays]:
    """Those of the item at `key`; none, with a note in `tally`, if it is unusable."""
    try:
        return task.examples(mix, key, random, tally, training)
    except (InputError, OSError) as error:
        if mix.stored[key.source] is None:
            raise
        tally.skipped.append(str(error))
        return []


def make_chunk(task: Task, mix: Mix, stream: int, chunk: int) -> list[Batch]:
    """CHUNK_BATCHES batches of about `training.batch_words` words each."""
    random = np.random.default_rng([task.config.seed, stream, chunk])
    drawn: list[Arrays] = []
    words, failures, tally = 0, 0, Tally()
    while words < CHUNK_BATCHES * task.config.training.batch_words or len(drawn) < CHUNK_BATCHES:
        examples = load_examples(task, mix, mix.random_key(random), random, tally, training=True)
        drawn += examples
        words, failures = words + sum(map(task.size, examples)), 0 if examples else failures + 1
        if failures >= _MAX_FAILURES_IN_A_ROW:
            raise InputError(" The last: ".join([f"{failures} examples in a row were unusable.", *tally.skipped[-1:]]))

    drawn.sort(key=task.size)
    totals = np.cumsum([task.size(example) for example in drawn])
    batches, start = [], 0
    for number in range(1, CHUNK_BATCHES + 1):
        even_share = int(np.searchsorted(totals, words * number / CHUNK_BATCHES, side="right"))
        stop = min(max(even_share, start + 1), len(drawn) - (CHUNK_BATCHES - number))
        batches.append(Batch(drawn[start:stop], Tally()))
        start = stop
    shuffled = [batches[index] for index in random.permutation(CHUNK_BATCHES)]
    shuffled[0].tally = tally
    return shuffled
