"""What release 0.2.0 stored must open, run, resume and fine-tune. The fixtures were written by that release."""

import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

import tablegraph
from tablegraph.cli import main
from tablegraph.config import Config
from tablegraph.models import FEATURES_KEY, FORMAT_KEY, TASK_KEY, open_model
from tablegraph.structure import StructureModel
from tablegraph.training.archives import read_archive, write_archive
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.run_folder import read_weights
from tablegraph.training.task import open_task
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.images import read_image
from tablegraph_data.labels import read_labels
from tablegraph_data.table import box_array
from training_runs import checkpoints

VERSION_1 = Path(__file__).parent / "fixtures" / "version1"
RUN, PREPARED = VERSION_1 / "run", VERSION_1 / "prepared"


def assert_logits_are_pinned(relations, header):
    with np.load(PREPARED / "logits.npz") as pinned:
        np.testing.assert_allclose(relations, pinned["relations"], atol=2e-3)
        np.testing.assert_allclose(header, pinned["header"], atol=2e-3)


def test_extraction_prepares_the_same_inputs_for_an_old_model(monkeypatch):
    model, words, fed = StructureModel(RUN), read_labels(PREPARED / "table.json")[0].words, []
    real = model.session.run
    monkeypatch.setattr(model.session, "run", lambda names, inputs: fed.append(inputs) or real(names, inputs))
    model.predict(read_image(PREPARED / "table.png"), words)
    order = np.lexsort(box_array(words).T)  # as the model sorts them
    with np.load(PREPARED / "inputs.npz") as pinned:
        wanted = {key: pinned[key][order] for key in ("boxes", "phrases", "traits", "mask")}
        wanted |= {"between": pinned["between"][:, order][:, :, order], "origin": pinned["origin"]}
        assert fed[0].keys() == set(pinned)
        assert np.abs(fed[0]["image"][0].astype(int) - pinned["image"]).mean() < 0.1
    for key, array in wanted.items():
        np.testing.assert_allclose(fed[0][key][0], array, atol=0.02, err_msg=key)


def test_an_old_model_and_its_weights_give_the_same_logits():
    with np.load(PREPARED / "inputs.npz") as pinned:
        inputs = {key: array[None] for key, array in pinned.items()}
    relations, header = open_model(RUN).session.run(["relations", "header"], inputs)
    assert_logits_are_pinned(relations[0], header[0])

    settings, weights = read_weights(str(RUN), "structure")
    network = FlatNetwork(open_task(Config(model=settings)))
    network.assign(weights)
    outputs = network.network(inputs)
    assert_logits_are_pinned(outputs["relations"][0], outputs["header"][0])


def train(*settings):
    return main(["train", "--config", str(RUN / "config.yaml"), *(f"--set={setting}" for setting in settings)])


def assert_is_near_the_old_weights(run_dir):
    (settings, weights), (_, old) = (read_weights(str(folder), "structure") for folder in (run_dir, RUN))
    assert settings.feature_version == open_model(run_dir).feature_version == 1
    assert 0 < max(np.abs(weights[name] - old[name]).max() for name in old) < 0.05


@pytest.mark.slow
def test_an_old_run_resumes(tmp_path, capsys):
    shutil.copytree(RUN / "checkpoints", tmp_path / "checkpoints")
    assert train(f"run_dir={tmp_path}", "training.max_steps=118") == 0
    assert "resuming at step 116" in capsys.readouterr().err
    assert checkpoints(tmp_path)[-1].name == "step-000000118.npz"
    assert_is_near_the_old_weights(tmp_path)


@pytest.mark.slow
def test_an_old_run_is_fine_tuned(tmp_path):
    assert train(f"run_dir={tmp_path}", f"init_from={RUN}", "training.max_steps=2") == 0
    assert_is_near_the_old_weights(tmp_path)


@pytest.mark.parametrize("metadata", [{FORMAT_KEY: "99"}, {FEATURES_KEY: "99"}, {TASK_KEY: "charts"}])
def test_a_model_of_a_later_release_is_refused(tmp_path, metadata):
    model = onnx.load(RUN / "model.onnx")
    onnx.helper.set_model_props(model, {FORMAT_KEY: "2"} | metadata)
    onnx.save(model, tmp_path / "model.onnx")
    with pytest.raises(InputError, match="Upgrade tablegraph"):
        tablegraph.Extractor(tmp_path)


def test_weights_of_a_later_release_are_refused(tmp_path):
    arrays, note = read_archive(RUN / "weights.npz")
    write_archive(tmp_path / "weights.npz", arrays, note | {"model": note["model"] | {"feature_version": 99}})
    with pytest.raises(InputError, match="Upgrade tablegraph"):
        read_weights(str(tmp_path), "structure")


def test_a_model_serves_only_its_own_task(tmp_path, capsys):
    with pytest.raises(UsageError, match="both `structure` models"):
        tablegraph.Extractor([RUN, RUN / "model.onnx"])
    assert main(["train", "--config", "pages", f"--set=run_dir={tmp_path}", f"--set=init_from={RUN}"]) == 1
    assert "has a model for `task: structure`" in capsys.readouterr().err
