"""Layers that pass messages between vertices."""

import keras
from keras import ops

from tablegraph_ops.neighbours import nearest_neighbours
from tablegraph_ops.tensors import Tensor, take_per_example

_SEARCH_CHANNELS = 8
# Words on a regular grid are equally far apart. Searching from just off-centre breaks such ties by
# position, where top-k would break them by word order.
_OFF_CENTRE = (0.0731, 0.0419)


class Dense(keras.layers.Dense):
    """For [batch, vertex, channel]. Keras's own works out shapes at run time, in a third of the exported graph."""

    def call(self, vertices: Tensor) -> Tensor:
        flat = super().call(ops.reshape(vertices, (-1, vertices.shape[-1])))
        return ops.reshape(flat, (ops.shape(vertices)[0], -1, self.units))


class GraphLayer(keras.layers.Layer):
    """A choice for `model.graph`. Its call takes vertices, centres and a mask, and gives `width` channels a vertex.

    `dynamic` is true in every second block, for a layer that looks for its neighbours in two ways.
    """

    def __init__(self, width: int, neighbours: int, dynamic: bool, name: str | None = None) -> None:
        super().__init__(name=name)
        self.width, self.neighbours, self.dynamic = width, neighbours, dynamic
        self.add_layers()

    def add_layers(self) -> None:
        """Make the layers that `call` uses, each with a name."""


class EdgeConv(GraphLayer):
    """DGCNN's edge convolution, over neighbours on the page or, if `dynamic`, in the space of its own features."""

    def add_layers(self) -> None:
        self.own = Dense(self.width, name="own")
        self.other = Dense(self.width, use_bias=False, name="other")
        self.offset = keras.layers.Dense(self.width, use_bias=False, name="offset")

    def call(self, vertices: Tensor, centres: Tensor, mask: Tensor) -> Tensor:
        other = self.other(vertices)  # the edge function is linear at first, so it runs per vertex, before the gather
        points = centres * ops.convert_to_tensor([0.3, 1.0])  # words are wider than high
        queries = points + ops.convert_to_tensor(_OFF_CENTRE)
        if self.dynamic:
            features = 2 * other[..., :_SEARCH_CHANNELS]
            points, queries = (ops.concatenate([place / 2, features], axis=-1) for place in (points, queries))
        indices, _ = nearest_neighbours(queries, points, mask, self.neighbours)
        offsets = take_per_example(centres, indices) - centres[:, :, None]  # [batch, vertex, neighbour, 2]
        direction = ops.softsign(offsets * ops.convert_to_tensor([0.25, 1.0]))
        edges = take_per_example(other, indices) + self.offset(ops.concatenate([direction, ops.abs(direction)], -1))
        return ops.relu(self.own(vertices) + ops.max(edges, axis=2))


class GravNet(GraphLayer):
    """Mean and maximum of the neighbours' features, weighted by nearness in a learned space."""

    def add_layers(self) -> None:
        self.place = Dense(4, name="place")
        self.message = Dense(self.width // 2, name="message")

    def call(self, vertices: Tensor, centres: Tensor, mask: Tensor) -> Tensor:
        points = self.place(vertices)
        indices, exists = nearest_neighbours(points, points, mask, self.neighbours)
        distances = ops.sum(ops.square(take_per_example(points, indices) - points[:, :, None]), axis=-1)
        nearness = ops.exp(-distances) * ops.cast(exists, "float32")
        messages = take_per_example(self.message(vertices), indices) * nearness[..., None]
        return ops.concatenate([ops.mean(messages, axis=2), ops.max(messages, axis=2)], axis=-1)


class VertexDense(GraphLayer):
    """The baseline that looks at no neighbour."""

    def add_layers(self) -> None:
        self.dense = Dense(self.width, activation="relu", name="dense")

    def call(self, vertices: Tensor, centres: Tensor, mask: Tensor) -> Tensor:
        return self.dense(vertices)


class SlotEdgeConv(keras.layers.Layer):
    """Edge convolution over a fixed list of neighbours. Each slot means a direction, so none is pooled away.

    Takes vertices, neighbours [batch, vertex, slot] and the edges' features [batch, vertex, slot, channel].
    """

    def __init__(self, width: int, name: str | None = None) -> None:
        super().__init__(name=name)
        self.other = Dense(width, name="other")
        self.edge = keras.layers.Dense(width, use_bias=False, name="edge")

    def call(self, vertices: Tensor, neighbours: Tensor, edges: Tensor) -> Tensor:
        _, _, slots, channels = edges.shape
        others = ops.reshape(take_per_example(self.other(vertices), neighbours), (-1, self.edge.units))
        messages = ops.relu(others + self.edge(ops.reshape(edges, (-1, channels))))
        return ops.reshape(messages, (ops.shape(vertices)[0], -1, slots * self.edge.units))


class BiasedAttention(keras.layers.Layer):
    """Attention over the real vertices, with a bias [batch, head, vertex, vertex] from the pairs' features."""

    def __init__(self, width: int, heads: int, name: str | None = None) -> None:
        super().__init__(name=name)
        self.width, self.heads = width, heads
        self.queries = Dense(width // 2, name="queries")
        self.keys = Dense(width // 2, use_bias=False, name="keys")
        self.values = Dense(width, use_bias=False, name="values")

    def call(self, vertices: Tensor, bias: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = (
            split_heads(layer(vertices), self.heads) for layer in (self.queries, self.keys, self.values)
        )
        # One more channel in the product rules out padding, which saves a pass over all pairs.
        ones = ops.ones_like(queries[..., :1])
        queries = ops.concatenate([queries * queries.shape[-1] ** -0.5, ones], axis=-1)
        keys = ops.concatenate([keys, ones * (mask[:, None, :, None] - 1) * 1e4], axis=-1)
        attention = ops.softmax(ops.matmul(queries, ops.swapaxes(keys, 2, 3)) + bias, axis=-1)
        return ops.reshape(ops.swapaxes(ops.matmul(attention, values), 1, 2), (ops.shape(mask)[0], -1, self.width))


class PairDense(keras.layers.Layer):
    """A linear map of the channels of [batch, channel, vertex, vertex]. A larger `gain` learns faster."""

    def __init__(self, width: int, gain: float, name: str | None = None) -> None:
        super().__init__(name=name)
        self.width, self.gain = width, gain

    def build(self, input_shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight(shape=(self.width, input_shape[1]), initializer="glorot_uniform", name="kernel")

    def call(self, pairs: Tensor) -> Tensor:
        batch, channels, count, _ = ops.shape(pairs)
        mixed = ops.matmul(self.gain * self.kernel[None], ops.reshape(pairs, (batch, channels, -1)))
        return ops.reshape(mixed, (batch, self.width, count, count))


def split_heads(vertices: Tensor, heads: int) -> Tensor:
    """[batch, vertex, channel] to [batch, head, vertex, channel / head]."""
    batch, _, channels = ops.shape(vertices)
    return ops.swapaxes(ops.reshape(vertices, (batch, -1, heads, channels // heads)), 1, 2)
