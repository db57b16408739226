"""What the other operations share."""

from typing import Any

from keras import ops

Tensor = Any  # the backend's own tensor type


def take_per_example(values: Tensor, indices: Tensor) -> Tensor:
    """`values[b, indices[b]]` for values [batch, item, channel] and in-range indices [batch, vertex, choice]."""
    batch, items, _ = ops.shape(values)
    first_item = ops.arange(batch, dtype="int32")[:, None, None] * items
    return ops.take(ops.reshape(values, (-1, values.shape[-1])), indices + first_item, axis=0)


def cross_entropy(truth: Tensor, logits: Tensor) -> Tensor:
    """Binary, for each element."""
    return ops.softplus(logits) - truth * logits


def normalise(features: Tensor) -> Tensor:
    """Scaled to a root mean square of 1 along the last axis."""
    return features * ops.rsqrt(ops.mean(features * features, axis=-1, keepdims=True) + 1e-5)
