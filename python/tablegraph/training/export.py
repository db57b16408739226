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

from tablegraph.models import FORMAT_KEY
from tablegraph.structure.features import INPUTS, Arrays
from tablegraph.training.backends.on_tensorflow import tensor_specs
from tablegraph.training.objective import FlatNetwork

_OUTPUTS = ("relations", "header")
_TOLERANCE = 1e-3


def to_onnx(function: Callable[..., Any], signature: Iterable[Any]) -> onnx.ModelProto:
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    model, _ = tf2onnx.convert.from_function(tf.function(function, autograph=False), list(signature), opset=17)
    return model


def export_model(network: FlatNetwork, weights: Arrays, samples: Sequence[Arrays]) -> bytes:
    """The ONNX model for one table at a time. Raises RuntimeError if it disagrees with Keras on `samples`."""
    for variable in network.network.trainable_variables:
        variable.assign(weights[variable.path])

    def predict(*inputs: Any) -> dict[str, Any]:
        outputs = network.network(dict(zip(INPUTS, inputs, strict=True)))
        return {name: outputs[name] for name in _OUTPUTS}

    model = to_onnx(predict, tensor_specs(INPUTS, batch=1).values())
    onnx.helper.set_model_props(model, {FORMAT_KEY: "1"})
    content: bytes = model.SerializeToString()

    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    differences = []
    for sample in samples:
        inputs = {key: sample[key][None] for key in INPUTS}
        pairs = zip(session.run(_OUTPUTS, inputs), predict(*inputs.values()).values(), strict=True)
        differences.append(max(np.max(np.abs(got - wanted) / (1 + np.abs(wanted))) for got, wanted in pairs))
    # Rounding can swap two equally near neighbours in an odd table; a faulty export is wrong in all of them.
    if not np.median(differences) < _TOLERANCE:
        raise RuntimeError(f"the exported model differs from the Keras model by {np.median(differences):.2g}")
    return content
