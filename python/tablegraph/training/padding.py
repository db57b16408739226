"""Examples of different sizes as the arrays of one batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablegraph.arrays import Arrays, Signature

EXAMPLES = "examples"  # the name of the batch axis


class Axis(NamedTuple):
    """Kernels are compiled for each shape, so a size is rounded up to few values."""

    multiple: int  # TensorFlow pads to a multiple of this
    least: int  # JAX pads to this times a power of two


RoundUp = Callable[[str, int], int]  # from the name and the least value of a size to the one that a backend prefers


@dataclass
class Padding:
    """The size of each named axis of a batch, EXAMPLES included."""

    sizes: dict[str, int]


def plan_padding(signature: Signature, examples: Sequence[Arrays], round_up: RoundUp) -> Padding:
    """Each axis as long as its longest example."""
    least = {EXAMPLES: len(examples)}
    for key, (_, shape) in signature.items():
        for axis, name in enumerate(shape):
            if isinstance(name, str) and name not in least:
                least[name] = max(example[key].shape[axis] for example in examples)
    return Padding({name: round_up(name, size) for name, size in least.items()})


def stack(signature: Signature, examples: Sequence[Arrays], padding: Padding) -> Arrays:
    """The arrays that `signature` names, padded with zeros."""
    batch = {}
    for key, (dtype, shape) in signature.items():
        extents = [padding.sizes[size] if isinstance(size, str) else size for size in (EXAMPLES, *shape)]
        batch[key] = np.zeros(extents, dtype)
        for index, example in enumerate(examples):
            batch[key][(slice(index, index + 1), *map(slice, example[key].shape))] = example[key]
    return batch
