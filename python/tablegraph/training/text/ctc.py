"""The CTC loss (Graves et al., 2006) for strips of several lines, with a base and a mark for each character."""

from __future__ import annotations

from keras import ops

from tablegraph.ocr.alphabet import BASES, BLANK, MARKS
from tablegraph_ops.tensors import Tensor

_IMPOSSIBLE = -1e4  # a log probability


def ctc_loss(bases: Tensor, marks: Tensor, line: Tensor, labels: Tensor) -> Tensor:
    """The negative log likelihood, summed over strips.

    `labels` is [strip, label, 3]: the base, the mark (-1 for any) and the line, which is 0 in padding.
    The gradient comes from the forward-backward algorithm, which is far cheaper than differentiating its loop.
    """
    base, mark, label_line = ops.unstack(ops.pad(labels, ((0, 0), (0, 1), (0, 0))), num=3, axis=-1)
    emitted = ops.matmul(bases, _one_hot(base, len(BASES))) + ops.matmul(marks, _one_hot(mark, len(MARKS)))
    is_own = ops.logical_and(ops.equal(line[:, :, None], label_line[:, None]), label_line[:, None] > 0)
    blank = bases[..., BLANK : BLANK + 1] * ops.cast(line[..., None] > 0, "float32")
    # States alternate between a blank and a label.
    emissions = _interleave(ops.broadcast_to(blank, ops.shape(emitted)), ops.where(is_own, emitted, _IMPOSSIBLE))
    repeats = ops.cast(ops.equal(base, ops.roll(base, 1, axis=1)), "float32")
    skips = _IMPOSSIBLE * _interleave(ops.ones_like(repeats), repeats)  # of the blank before a state
    last_state = 2 * ops.sum(ops.cast(label_line > 0, "int32"), axis=1)
    occupancy, likelihood = _forward_backward(ops.stop_gradient(emissions), skips, last_state)
    expected = ops.sum(occupancy * emissions)
    return ops.stop_gradient(expected - ops.sum(likelihood)) - expected


def _one_hot(classes: Tensor, count: int) -> Tensor:
    return ops.cast(ops.equal(ops.arange(count, dtype=classes.dtype)[:, None], classes[:, None]), "float32")


def _interleave(even: Tensor, odd: Tensor) -> Tensor:
    return ops.reshape(ops.stack([even, odd], axis=-1), (*ops.shape(odd)[:-1], -1))


def _forward_backward(emissions: Tensor, skips: Tensor, last_state: Tensor) -> tuple[Tensor, Tensor]:
    """Each state's probability at each frame, and each strip's log likelihood. Both directions share one loop."""
    emissions, skips = ops.transpose(emissions, (1, 2, 0)), ops.transpose(skips)  # so that a shift is contiguous
    states = ops.arange(ops.shape(skips)[0], dtype="int32")[:, None]
    starts = ops.concatenate([states - 0 * last_state, ops.flip(states, 0) - last_state], axis=1)
    both = ops.concatenate([emissions, ops.flip(emissions, (0, 1))], axis=2)
    skips = ops.concatenate([skips, ops.roll(ops.flip(skips, 0), 2, axis=0)], axis=1)

    def advance(before: Tensor, emitted: Tensor) -> tuple[Tensor, Tensor]:
        padded = ops.pad(before, ((2, 0), (0, 0)), constant_values=_IMPOSSIBLE)
        step, skip = padded[1:-1], padded[:-2] + skips
        most = ops.maximum(before, ops.maximum(step, skip))
        arrived = most + ops.log(ops.exp(before - most) + ops.exp(step - most) + ops.exp(skip - most))
        return arrived + emitted, arrived

    _, arrivals = ops.scan(advance, _IMPOSSIBLE * ops.cast(ops.not_equal(starts, 0), "float32"), both)
    forward, backward = ops.split(arrivals, 2, axis=2)
    paths = forward + emissions + ops.flip(backward, (0, 1))
    return ops.transpose(ops.softmax(paths, axis=1), (2, 0, 1)), ops.logsumexp(paths[0], axis=0)
