"""Nearest-neighbour search in which padding takes no part."""

from keras import ops

from tablegraph_ops.tensors import Tensor

_UNREACHABLE = 1e9


def nearest_neighbours(queries: Tensor, points: Tensor, mask: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Indices [batch, vertex, count] of the real points nearest to each query, and which of them exist.

    Where a table has fewer than `count` real vertices, the missing neighbours are the vertex itself.
    """
    queries, points = ops.stop_gradient(queries), ops.stop_gradient(points)
    # A query's own squared length does not change its ranking, so it is left out of the distance.
    handicap = ops.sum(points * points, axis=-1) + (1 - mask) * _UNREACHABLE
    closeness = ops.matmul(2 * queries, ops.swapaxes(points, 1, 2)) - handicap[:, None, :]  # [batch, vertex, vertex]
    closeness = ops.pad(closeness, [[0, 0], [0, 0], [0, count]], constant_values=-_UNREACHABLE)
    values, indices = ops.top_k(closeness, count)
    exists = values > -_UNREACHABLE / 2
    own = ops.arange(ops.shape(points)[1], dtype="int32")[None, :, None]
    return ops.where(exists, ops.cast(indices, "int32"), own), exists
