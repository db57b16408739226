"""The finder's network: blocks of edge convolution over a page's phrases, then heads for phrases and for edges."""

from __future__ import annotations

import keras
from keras import ops

from tablegraph.detection.decoder import ROLES
from tablegraph.detection.features import EDGES, INPUTS
from tablegraph.network import Network
from tablegraph.settings.pages import FinderConfig
from tablegraph_ops.layers import Dense, SlotEdgeConv, split_heads
from tablegraph_ops.pairs import outer_sum
from tablegraph_ops.tensors import Tensor, normalise, take_per_example

_SURROUNDINGS = 4


def _surroundings(boxes: Tensor, mask: Tensor) -> Tensor:
    """[batch, _SURROUNDINGS, phrase, phrase]: weights for means over its line, its column, above it and below it."""
    left, top, right, bottom = ops.unstack(boxes, num=4, axis=-1)
    ahead, down = outer_sum(-right, left), outer_sum(-(top + bottom) / 2, (top + bottom) / 2)
    apart = ops.relu(ops.maximum(ahead, ops.swapaxes(ahead, 1, 2)))
    rise = ops.abs(down)
    around = ops.exp(-0.25 * rise - 0.03 * apart)
    below = around * ops.clip(down - 0.5, 0, 1)
    line, column = ops.relu(1 - rise) / (1 + 0.03 * apart), ops.relu(1 - apart) / (1 + 0.01 * rise * rise)
    weights = ops.stack([line, column, ops.swapaxes(below, 1, 2), below], axis=1) * mask[:, None, None]
    return weights / (ops.sum(weights, axis=-1, keepdims=True) + 0.1)


class Block(keras.layers.Layer):
    """Each phrase hears from its neighbours one by one, and from its wider surroundings on average."""

    def __init__(self, config: FinderConfig, name: str) -> None:
        super().__init__(name=name)
        self.edge_conv = SlotEdgeConv(config.width // 4, name="edge_conv")
        self.summarise = Dense(config.width, name="summarise")
        self.expand = Dense(2 * config.width, activation="relu", name="expand")
        self.contract = Dense(config.width, kernel_initializer="zeros", name="contract")
        self.dropout = keras.layers.Dropout(config.dropout, name="dropout")

    def call(self, vertices: Tensor, neighbours: Tensor, edges: Tensor, surroundings: Tensor) -> Tensor:
        normal = normalise(vertices)
        means = ops.matmul(surroundings, split_heads(self.summarise(normal), _SURROUNDINGS))
        means = ops.reshape(ops.swapaxes(means, 1, 2), (ops.shape(vertices)[0], -1, self.summarise.units))
        heard = ops.concatenate([normal, self.edge_conv(normal, neighbours, edges), means], axis=-1)
        return vertices + self.dropout(self.contract(self.expand(heard)))


class FinderNetwork(Network[FinderConfig]):
    """Gives logits for each phrase's ROLES, and for whether each of its edges stays within one table."""

    def __init__(self, config: FinderConfig) -> None:
        super().__init__(config, INPUTS)
        self.embed = Dense(2 * config.width, activation="relu", name="embed")
        self.project = Dense(config.width, name="project")
        self.blocks = [Block(config, name=f"block{index}") for index in range(config.blocks)]
        self.roles = Dense(len(ROLES), name="roles")
        self.link_width = config.width // 4
        self.link_own = Dense(EDGES * self.link_width, name="link_own")
        self.link_other = Dense(self.link_width, use_bias=False, name="link_other")
        self.link_edge = keras.layers.Dense(self.link_width, use_bias=False, name="link_edge")
        self.link = keras.layers.Dense(1, name="link")

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        neighbours, edges, mask = inputs["neighbours"], inputs["edges"], inputs["mask"]
        batch = ops.shape(mask)[0]
        surroundings = _surroundings(inputs["boxes"], mask)
        vertices = self.project(self.embed(2 * inputs["traits"]))
        for block in self.blocks:
            vertices = block(vertices, neighbours, edges, surroundings)
        normal = normalise(vertices)
        ends = self.link_own(normal), take_per_example(self.link_other(normal), neighbours)
        hidden = sum(ops.reshape(end, (-1, self.link_width)) for end in ends)
        hidden = ops.relu(hidden + self.link_edge(ops.reshape(edges, (-1, edges.shape[-1]))))
        return {"roles": self.roles(normal), "links": ops.reshape(self.link(hidden), (batch, -1, EDGES))}
