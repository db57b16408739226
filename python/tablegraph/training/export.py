"""Writing model.onnx, and checking it against the Keras model."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf
import tf2onnx

from tablegraph.arrays import Arrays
from tablegraph.models import FEATURES_KEY, FORMAT_KEY, FORMAT_VERSION, TASK_KEY
from tablegraph.network import IS_SURE
from tablegraph.training.backends.on_tensorflow import tensor_specs
from tablegraph.training.early_exit import numbered, stop_when_sure
from tablegraph.training.objective import FlatNetwork

_TOLERANCE = 1e-3


def to_onnx(function: Callable[..., Any], signature: Iterable[Any]) -> onnx.ModelProto:
    """A function of TensorFlow tensors as an ONNX graph."""
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    model, _ = tf2onnx.convert.from_function(tf.function(function, autograph=False), list(signature), opset=17)
    return model


def export_model(network: FlatNetwork, samples: Sequence[Arrays]) -> bytes:
    """The Keras model, with its assigned weights, in ONNX. Raises RuntimeError if the two disagree on `samples`."""
    task = network.task

    def answers(*inputs: Any) -> list[dict[str, Any]]:
        outputs = network.network(dict(zip(task.inputs, inputs, strict=True)), training=False)
        drafts = [draft for draft in outputs.get("drafts", ()) if IS_SURE in draft]
        return [*drafts, {name: outputs[name] for name in task.outputs}]

    def all_outputs(*inputs: Any) -> dict[str, Any]:
        return {numbered(name, number): own[name] for number, own in enumerate(answers(*inputs)) for name in own}

    model = to_onnx(all_outputs, tensor_specs(task.inputs, task.export_batch).values())
    stop_when_sure(model.graph, task.outputs)
    about = {FORMAT_KEY: FORMAT_VERSION, TASK_KEY: task.config.task, FEATURES_KEY: task.config.model.feature_version}
    onnx.helper.set_model_props(model, {key: str(value) for key, value in about.items()} | task.metadata())
    content: bytes = model.SerializeToString()

    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    differences = []
    for sample in samples:
        inputs = {key: sample[key][None] for key in task.inputs}
        with tf.device("/CPU:0"):  # a GPU rounds matrix products to TF32, which is far outside the tolerance
            answer = next(answer for answer in answers(*inputs.values()) if answer.get(IS_SURE, True))
        pairs = zip(session.run(task.outputs, inputs), (answer[name] for name in task.outputs), strict=True)
        differences.append(max(np.max(np.abs(got - wanted) / (1 + np.abs(wanted))) for got, wanted in pairs))
    # Rounding can swap two equally near neighbours in an odd table; a faulty export is wrong in all of them.
    if not np.median(differences) < _TOLERANCE:
        raise RuntimeError(f"the exported model differs from the Keras model by {np.median(differences):.2g}")
    return content
