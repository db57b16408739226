"""Scoring weights on a fixed set of examples, as a whole and by source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.training.batches import load_examples
from tablegraph.training.mix import Mix
from tablegraph.training.task import Tally, Task, Validation
from tablegraph_data.errors import InputError

ValidationSet = dict[str, list[Arrays]]  # by the name of their source, from the smallest up
Predict = Callable[[Sequence[Arrays]], tuple[Arrays, float]]  # a batch's outputs, and its summed loss


def load_validation(task: Task, mix: Mix, count: int, tally: Tally) -> ValidationSet:
    """The examples of about `count` items."""
    random = np.random.default_rng(0)
    examples: ValidationSet = defaultdict(list)
    for key in mix.fixed_keys(count):
        examples[mix.configs[key.source].source] += load_examples(task, mix, key, random, tally, training=False)
    if not any(examples.values()):
        raise InputError(" ".join([f"data.validation has no usable {task.noun}.", *tally.skipped[:1]]))
    return {source: sorted(own, key=task.size) for source, own in examples.items() if own}


def in_batches(task: Task, examples: Sequence[Arrays]) -> Iterator[Sequence[Arrays]]:
    """Runs of sorted examples that, padded, are half the size of a training batch at most."""
    start = 0
    for index, example in enumerate(examples):
        if index > start and 2 * (index + 1 - start) * task.size(example) > task.config.training.batch_words:
            yield examples[start:index]
            start = index
    yield examples[start:]


def validate(task: Task, sources: ValidationSet, predict: Predict) -> Validation:
    """The mean of each score over all examples. With several sources, also each one's as `score/source`."""
    whole, count = Validation(defaultdict(float)), sum(map(len, sources.values()))
    for source, examples in sources.items():
        outputs, loss = [], 0.0
        for batch in in_batches(task, examples):
            padded, batch_loss = predict(batch)
            outputs += [{name: padded[name][index] for name in task.outputs} for index in range(len(batch))]
            loss += batch_loss
        own = task.validate(examples, outputs)
        suffix = f"/{source.strip('/')}" if len(sources) > 1 else ""
        for name, value in (own.scores | {"loss": loss / sum(map(task.size, examples))}).items():
            whole.scores[name] += value * len(examples) / count
            if suffix:
                whole.scores[name + suffix] = value
        whole.pictures |= {name + suffix: picture for name, picture in own.pictures.items()}
    return whole
