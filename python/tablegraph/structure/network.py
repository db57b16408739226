"""The network: a conv head, then stages of graph blocks that each end by scoring all pairs of words."""

from __future__ import annotations

import keras
from keras import ops

from tablegraph.network import IS_SURE, Network
from tablegraph.settings import imported
from tablegraph.settings.structure import GRAPH_LAYERS, StructureConfig
from tablegraph.structure.features import IMAGE_PIXELS_PER_UNIT, input_signature
from tablegraph.structure.relations import RELATIONS
from tablegraph_ops import gather_vertex_features
from tablegraph_ops.convolution import ConvHead
from tablegraph_ops.layers import BiasedAttention, Dense, PairDense, split_heads
from tablegraph_ops.pairs import enclosing_boxes, outer_sum, pair_geometry
from tablegraph_ops.tensors import Tensor, normalise

_HEADS = 4
_MATCH_CHANNELS = 16
_SURE_LOGIT = 2.0  # later stages hardly ever change an answer whose every logit is further from zero


class Block(keras.layers.Layer):
    """A graph layer and attention side by side, then a small MLP."""

    def __init__(self, config: StructureConfig, dynamic: bool, name: str) -> None:
        super().__init__(name=name)
        width = config.width
        self.graph = imported(GRAPH_LAYERS[config.graph])(width // 2, config.neighbours, dynamic, name="graph")
        self.attention = BiasedAttention(width, _HEADS, name="attention")
        self.merge = Dense(width, kernel_initializer="zeros", name="merge")
        self.expand = Dense(2 * width, activation="relu", name="expand")
        self.contract = Dense(width, kernel_initializer="zeros", name="contract")

    def call(self, vertices: Tensor, centres: Tensor, bias: Tensor, mask: Tensor) -> Tensor:
        normal = normalise(vertices)
        messages = [self.graph(normal, centres, mask), self.attention(normal, bias, mask)]
        vertices = vertices + self.merge(ops.concatenate(messages, axis=-1))
        return vertices + self.contract(self.expand(normalise(vertices)))


class Stage(keras.layers.Layer):
    """Graph blocks and a pair head. Returns the vertices and logits [batch, relation, word, word]."""

    def __init__(self, config: StructureConfig, name: str) -> None:
        super().__init__(name=name)
        self.embed_pairs = PairDense(config.pair_width, gain=2, name="embed_pairs")
        self.biases = PairDense(_HEADS * config.blocks, gain=5, name="biases")
        self.blocks = [Block(config, dynamic=index % 2 == 1, name=f"block{index}") for index in range(config.blocks)]
        self.ends = Dense(2 * config.pair_width, name="ends")
        self.match = Dense(2 * len(RELATIONS) * _MATCH_CHANNELS, name="match")
        self.score = PairDense(len(RELATIONS), gain=1, name="score")

    def call(self, vertices: Tensor, centres: Tensor, pair_features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        pairs = self.embed_pairs(pair_features)
        biases = ops.split(self.biases(pair_features), len(self.blocks), axis=1)
        for block, bias in zip(self.blocks, biases, strict=True):
            vertices = block(vertices, centres, bias, mask)
        normal = normalise(vertices)
        own, other = ops.split(ops.swapaxes(self.ends(normal), 1, 2), 2, axis=1)
        queries, keys = ops.split(split_heads(self.match(normal), 2 * len(RELATIONS)), 2, axis=1)
        logits = self.score(ops.relu(pairs + outer_sum(own, other))) + ops.matmul(queries / 8, ops.swapaxes(keys, 2, 3))
        return vertices, logits + ops.swapaxes(logits, 2, 3)


class Feedback(keras.layers.Layer):
    """Tells each word what the last stage made of it: its cell's box, and the mean of its cell, row and column."""

    def __init__(self, width: int, name: str) -> None:
        super().__init__(name=name)
        self.summarise = Dense(len(RELATIONS) * (width // 2), name="summarise")
        self.merge = Dense(width, kernel_initializer="zeros", name="merge")

    def call(self, vertices: Tensor, boxes: Tensor, logits: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        beliefs = ops.stop_gradient(ops.sigmoid(logits)) * mask[:, None, None, :]
        cells = enclosing_boxes(boxes, ops.clip(3 * beliefs[:, 0] - 1, 0, 1))
        sizes = ops.sum(beliefs, axis=-1, keepdims=True) + 0.1  # [batch, relation, word, 1]
        summaries = split_heads(self.summarise(normalise(vertices)), len(RELATIONS))
        means = ops.matmul(beliefs, summaries) / sizes
        offsets = ops.matmul(beliefs, ops.stack([cells] * len(RELATIONS), axis=1)) - (sizes - 0.1) * cells[:, None]
        groups = ops.concatenate([means, ops.softsign(offsets / sizes), ops.softsign(sizes / 4)], axis=-1)
        shape = ops.softsign(ops.concatenate([cells - boxes, (cells[..., 2:] - cells[..., :2]) / 4], axis=-1))
        update = self.merge(ops.concatenate([*ops.unstack(groups, num=len(RELATIONS), axis=1), shape], axis=-1))
        return vertices + update, ops.concatenate([pair_geometry(cells), beliefs], axis=1)


class TableNetwork(Network[StructureConfig]):
    """Takes a batch of `input_signature`. Padding and the order of the words never change a real word's output."""

    def __init__(self, config: StructureConfig) -> None:
        super().__init__(config, input_signature(config.feature_version))
        self.conv_head = ConvHead(24, name="conv_head")
        self.embed = Dense(2 * config.width, activation="relu", name="embed")
        self.project = Dense(config.width, name="project")
        self.stages = [Stage(config, name=f"stage{index}") for index in range(config.stages)]
        self.feedbacks = [Feedback(config.width, name=f"feedback{index}") for index in range(config.stages - 1)]
        self.header = Dense(1, name="header")
        if config.feature_version > 1:
            self.outside_hidden = Dense(config.width, activation="relu", name="outside_hidden")
            self.outside = Dense(1, kernel_initializer="zeros", name="outside")

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        boxes, mask = inputs["boxes"], inputs["mask"]
        feature_map = self.conv_head(inputs["image"])
        on_image = boxes * IMAGE_PIXELS_PER_UNIT + ops.concatenate([inputs["origin"]] * 2, axis=1)[:, None]
        image_size = ops.shape(inputs["image"])[1:3]
        seen, in_bounds = gather_vertex_features(feature_map, ops.reshape(on_image, (1, -1, 4)), image_size)
        seen, in_bounds = ops.reshape(seen, (*ops.shape(mask), seen.shape[-1])), ops.reshape(in_bounds, ops.shape(mask))
        if not self.settings.conv_head:
            seen = 0 * seen  # so that the exported model takes the same inputs
        vertices = self.project(self.embed(ops.concatenate([seen, 2 * inputs["traits"]], axis=-1)))
        centres = (boxes[..., :2] + boxes[..., 2:]) / 2

        between = ops.cast(inputs["between"], "float32") * 0.25
        one_way = ops.swapaxes(between[:, :6], 2, 3)  # the other channels are symmetric
        lasting = [between, one_way, ops.ones_like(between[:, :1])]
        latest = pair_geometry(inputs["phrases"])
        answers: list[dict[str, Tensor]] = []
        for index, stage in enumerate(self.stages):
            if answers:
                vertices, latest = self.feedbacks[index - 1](vertices, boxes, answers[-1]["relations"], mask)
            vertices, logits = stage(vertices, centres, ops.concatenate([*lasting, latest], axis=1), mask)
            answers.append(self._answer(vertices, logits))
        return answers[-1] | {"drafts": answers[:-1], "in_bounds": in_bounds}

    def _answer(self, vertices: Tensor, logits: Tensor) -> dict[str, Tensor]:
        normal = normalise(vertices)
        answer = {"relations": logits, "header": self.header(normal)[..., 0]}
        if self.settings.feature_version > 1:  # in version 1, only the last stage learnt the header
            answer["outside"] = self.outside(self.outside_hidden(normal))[..., 0]
            answer[IS_SURE] = ops.min(ops.stack([ops.min(ops.abs(own)) for own in answer.values()])) > _SURE_LOGIT
        return answer
