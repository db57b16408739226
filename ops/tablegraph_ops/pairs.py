"""Features of every pair of vertices, laid out as [batch, channel, vertex, vertex]."""

from keras import ops

from tablegraph_ops.tensors import Tensor


def outer_sum(first: Tensor, second: Tensor) -> Tensor:
    """`first[..., i] + second[..., j]`. As a matrix product it is faster than broadcasting, above all backwards."""
    ones = ops.ones_like(first)
    return ops.matmul(ops.stack([first, ones], axis=-1), ops.stack([ones, second], axis=-2))


def pair_geometry(boxes: Tensor) -> Tensor:
    """Twelve channels for boxes [batch, vertex, 4] in word heights: offsets, gaps, and how closely edges align."""
    left, top, right, bottom = ops.unstack(boxes, num=4, axis=-1)
    x, y = (left + right) / 2, (top + bottom) / 2

    def differences(own: list[Tensor], other: list[Tensor]) -> Tensor:
        return ops.softsign(outer_sum(-ops.stack(own, axis=1), ops.stack(other, axis=1)))

    offsets = differences([x / 8, y / 3], [x / 8, y / 3])
    gaps = differences([right, bottom], [left, top])  # both directions are below zero where two boxes overlap
    edges = [2 * left, 2 * right, x, 2 * top, 2 * bottom, 2 * y]
    reversed_gaps = ops.swapaxes(gaps, 2, 3)
    alignment = 1 - ops.abs(differences(edges, edges))
    return ops.concatenate([offsets, ops.maximum(gaps, reversed_gaps), gaps, alignment], axis=1)


def enclosing_boxes(boxes: Tensor, membership: Tensor) -> Tensor:
    """Grow each box over its fellows; `membership` [batch, vertex, vertex] runs from 0 to 1."""
    outwards = ops.convert_to_tensor([-1.0, -1.0, 1.0, 1.0])
    edges = ops.swapaxes(boxes * outwards, 1, 2)  # [batch, 4, vertex]
    growth = ops.max(outer_sum(-edges, edges) * membership[:, None], axis=-1)
    return boxes + ops.swapaxes(ops.relu(growth), 1, 2) * outwards
