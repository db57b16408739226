"""Batches of tables of like size. Each is a pure function of the seed and the step, so the loader has no state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tablegraph.config import Config
from tablegraph.structure.features import Arrays, prepare
from tablegraph.structure.frame import find_frame, repair_boxes
from tablegraph.training.mix import Mix
from tablegraph.training.structure.augment import Sample, augment, window
from tablegraph.training.structure.conventions import level_conventions
from tablegraph_data.errors import InputError

CHUNK_BATCHES = 16  # tables are sorted by size within a chunk; more batches a chunk mean less padding
_MAX_FAILURES_IN_A_ROW = 200


@dataclass
class Tally:
    """What happened to the data on its way into a batch."""

    repaired_boxes: int = 0
    windowed_tables: int = 0
    skipped: list[str] = field(default_factory=list)  # one message an example


@dataclass
class Batch:
    tables: list[Arrays]
    tally: Tally


def encode(sample: Sample, zoom: tuple[float, float] = (1.0, 1.0)) -> Arrays:
    boxes, _ = repair_boxes(sample.boxes, sample.image.shape)
    inputs = prepare(sample.image, find_frame(boxes, zoom), sample.texts)
    return inputs | {"spans": sample.spans, "header": sample.header}


def load_sample(
    mix: Mix, key: tuple[int, int], max_words: int, random: np.random.Generator, tally: Tally, vary: bool
) -> Sample | None:
    """The example at `key`, cut to a window if it is large; None, with a note in `tally`, if it is unusable."""
    try:
        example = mix.load(*key)
    except (InputError, OSError) as error:
        if mix.stored[key[0]] is None:
            raise
        tally.skipped.append(str(error))
        return None
    if all(word.cell is None for word in example.table.words):
        tally.skipped.append(f"{example.origin}: no word is in a cell.")
        return None
    sample = Sample.of(example)
    if mix.configs[key[0]].level_conventions:
        sample = level_conventions(sample)
    tally.repaired_boxes += sample.repaired_boxes
    if vary and mix.stored[key[0]] is not None:
        sample = augment(sample, random)
    tally.windowed_tables += len(sample.texts) > max_words
    return window(sample, max_words, random)


def make_chunk(mix: Mix, config: Config, max_words: int, stream: int, chunk: int) -> list[Batch]:
    """CHUNK_BATCHES batches of about `training.batch_words` words each."""
    random = np.random.default_rng([config.seed, stream, chunk])
    drawn: list[tuple[Arrays, Tally]] = []
    words, tally = 0, Tally()
    while words < CHUNK_BATCHES * config.training.batch_words or len(drawn) < CHUNK_BATCHES:
        sample = load_sample(mix, mix.random_key(random), max_words, random, tally, config.data.augment)
        if sample is not None:
            scale, stretch = np.exp(random.normal(0, [0.06, 0.08]).clip(-0.2, 0.2) * config.data.augment)
            drawn.append((encode(sample, (scale * stretch, scale)), tally))
            words, tally = words + len(sample.texts), Tally()
        elif len(tally.skipped) >= _MAX_FAILURES_IN_A_ROW:
            raise InputError(f"{len(tally.skipped)} examples in a row were unusable. The last: {tally.skipped[-1]}")

    drawn.sort(key=lambda item: len(item[0]["mask"]))
    totals = np.cumsum([len(table["mask"]) for table, _ in drawn])
    batches, start = [], 0
    for number in range(1, CHUNK_BATCHES + 1):
        even_share = int(np.searchsorted(totals, words * number / CHUNK_BATCHES, side="right"))
        stop = min(max(even_share, start + 1), len(drawn) - (CHUNK_BATCHES - number))
        tables, tallies = zip(*drawn[start:stop], strict=True)
        batches.append(Batch(list(tables), _add_up(tallies)))
        start = stop
    return [batches[index] for index in random.permutation(CHUNK_BATCHES)]


def _add_up(tallies: Sequence[Tally]) -> Tally:
    return Tally(
        sum(tally.repaired_boxes for tally in tallies),
        sum(tally.windowed_tables for tally in tallies),
        [message for tally in tallies for message in tally.skipped],
    )
