"""A researcher's own graph layer, with running statistics and dropout."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from training_runs import checkpoints, finish, last_weights, start

# The manual's recipe. Loader processes check the config too, so the name has to be one that they know.
OWN_LAYER = """
import keras
from tablegraph.settings.structure import GRAPH_LAYERS
from tablegraph_ops.layers import Dense, GraphLayer

class Normalised(GraphLayer):
    def add_layers(self):
        self.dense = Dense(self.width, name="dense")
        self.norm = keras.layers.BatchNormalization(momentum=0.5, name="norm")
        self.dropout = keras.layers.Dropout(0.5, name="dropout")

    def call(self, vertices, centres, mask):
        return self.dropout(self.norm(self.dense(vertices) + 3))

GRAPH_LAYERS["dense"] = "__main__.Normalised"
"""
LOAD_KERAS_FILE = """
import json, sys, numpy as np, onnxruntime
import tablegraph.structure.network
network = keras.saving.load_model(sys.argv[1] + "/model.keras")
inputs = {key: array[None] for key, array in np.load(sys.argv[2]).items()}
(exported,) = onnxruntime.InferenceSession(sys.argv[1] + "/model.onnx").run(["header"], inputs)
print(json.dumps([float(np.abs(network(inputs)["header"] - exported).max()), "tablegraph.training" in sys.modules]))
"""


@pytest.mark.slow
def test_it_trains_resumes_exactly_and_loads_without_the_trainer(tmp_path):
    settings = ("model.graph=dense", "model.feature_version=1", "training.max_steps=6")
    finish(start(tmp_path, *settings, prelude=OWN_LAYER))
    with np.load(tmp_path / "weights.npz") as weights:
        (mean,) = (weights[name] for name in weights if name.endswith("moving_mean"))
    assert 2 < mean.mean() < 4

    unbroken = last_weights(tmp_path)
    for path in (checkpoints(tmp_path)[-1], tmp_path / "metrics.json"):
        path.unlink()
    assert "resuming at step 4" in finish(start(tmp_path, *settings, prelude=OWN_LAYER))
    np.testing.assert_array_equal(last_weights(tmp_path), unbroken)

    inputs = Path(__file__).parent.parent / "fixtures" / "version1" / "prepared" / "inputs.npz"
    printed = subprocess.check_output([sys.executable, "-c", OWN_LAYER + LOAD_KERAS_FILE, tmp_path, inputs])
    difference, used_the_trainer = json.loads(printed)
    assert difference < 1e-3
    assert not used_the_trainer
