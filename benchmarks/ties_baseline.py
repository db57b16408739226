"""The TIES network at its published shapes, in Keras. Prints how many tables a second it trains on, as JSON.

A 256 x 256 image goes through fifteen convolutions, 900 padded vertices through four EdgeConv layers of 3 x 64 over
10 neighbours, and 6 sampled pairs a vertex through three heads of 3 x 256. Its cost does not depend on the table, so
it trains on one batch of noise, and pays nothing for loading or for sampling the pairs.
"""

from __future__ import annotations

import argparse
import json
import time
from typing import Any

import keras
import numpy as np
from keras import layers, ops

IMAGE_SIDE, VERTICES, NEIGHBOURS, SAMPLED_PAIRS, RELATIONS = 256, 900, 10, 6, 3
Tensor = Any


def _convolutions(image: Tensor) -> Tensor:
    def stack(features: Tensor, widths: tuple[int, ...], kernel: int) -> Tensor:
        for width in widths:
            features = layers.Conv2D(width, kernel, activation="leaky_relu")(features)
        return features

    features = layers.Conv2D(32, 2, strides=2, padding="same")(stack(image, (16, 16, 32), 3))
    features = layers.Conv2D(32, 2, padding="same")(stack(features, (32,) * 4, 3))
    return stack(stack(features, (48,) * 4, 3), (128, 128), 1)  # [batch, 109, 109, 128]


def _dense(features: Tensor, *widths: int) -> Tensor:
    for width in widths:
        features = layers.Dense(width, activation="relu")(features)
    return features


def _gather(features: Tensor, indices: Tensor) -> Tensor:
    """[batch, vertex, channel] at [batch, vertex, count] gives [batch, vertex, count, channel]."""
    batch, vertices, channels = features.shape
    offsets = np.arange(batch, dtype=np.int32)[:, None, None] * vertices
    return ops.take(ops.reshape(features, (-1, channels)), indices + offsets, axis=0)


def _beside_own(features: Tensor, others: Tensor) -> Tensor:
    return ops.concatenate([ops.repeat(ops.expand_dims(features, 2), others.shape[2], axis=2), others], axis=-1)


def _edge_convolution(features: Tensor) -> Tensor:
    squares = ops.expand_dims(ops.sum(ops.square(features), axis=-1), 1)
    nearest = ops.top_k(2 * ops.matmul(features, ops.swapaxes(features, 1, 2)) - squares, NEIGHBOURS)[1]
    edges = _beside_own(features, _gather(features, nearest) - ops.expand_dims(features, 2))
    return ops.max(_dense(edges, 64, 64, 64), axis=2)


def build(batch: int) -> keras.Model:
    image = keras.Input((IMAGE_SIDE, IMAGE_SIDE, 1), batch)
    places = keras.Input((VERTICES, 1), batch, "int32")  # in the flattened feature map
    traits = keras.Input((VERTICES, 5), batch)
    partners = [keras.Input((VERTICES, SAMPLED_PAIRS), batch, "int32") for _ in range(RELATIONS)]

    seen = ops.squeeze(_gather(ops.reshape(_convolutions(image), (batch, -1, 128)), places), 2)
    features = _dense(layers.BatchNormalization()(ops.concatenate([seen, traits], axis=-1)), 64)
    stages = []
    for _ in range(3):
        local = _edge_convolution(features)
        with_mean = ops.concatenate([local, ops.tile(ops.mean(local, 1, keepdims=True), (1, VERTICES, 1))], axis=-1)
        features = _dense(ops.concatenate([local, with_mean], axis=-1), 64)
        stages += [features, with_mean]
    features = _dense(ops.concatenate([*stages, _edge_convolution(features)], axis=-1), 128, 128)
    pairs = [_beside_own(features, _gather(features, sampled)) for sampled in partners]
    return keras.Model([image, places, traits, *partners], [layers.Dense(2)(_dense(p, 256, 256, 256)) for p in pairs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=4)
    parser.add_argument("--steps", type=int, default=10)
    args = parser.parse_args()
    model = build(args.batch)
    model.compile("adam", [keras.losses.SparseCategoricalCrossentropy(from_logits=True)] * RELATIONS)
    random = np.random.default_rng(0)
    inputs = [
        (random.random(tensor.shape) * (VERTICES if tensor.dtype == "int32" else 1)).astype(tensor.dtype)
        for tensor in model.inputs
    ]
    labels = list(random.integers(2, size=(RELATIONS, args.batch, VERTICES, SAMPLED_PAIRS)))
    model.train_on_batch(inputs, labels)  # traces the step
    start = time.perf_counter()
    for _ in range(args.steps):
        model.train_on_batch(inputs, labels)
    speed = args.batch * args.steps / (time.perf_counter() - start)
    print(json.dumps({"tables_per_second": speed, "weights": model.count_params()}))


if __name__ == "__main__":
    main()
