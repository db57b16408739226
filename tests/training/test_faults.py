"""Bad data and a failing machine, with the faults put in where the system would raise them."""

import errno
import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from tablegraph.cli import main
from tablegraph.config import Config, TrainingConfig, load_config
from tablegraph.models import TASKS
from tablegraph.training import archives
from tablegraph.training.backends import open_backend
from tablegraph.training.loader import Loader
from tablegraph.training.memory import MemoryPlan
from tablegraph.training.mix import Mix
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.run_folder import RunFolder, read_weights
from tablegraph.training.schedule import Schedule
from tablegraph.training.task import open_task
from tablegraph.training.trainer import Trainer
from tablegraph_data.errors import InputError
from training_runs import TINY, arguments, checkpoints, chunk_of, task_of

pytestmark = [pytest.mark.xdist_group("faults"), pytest.mark.slow]
TASK = task_of(*TINY, "training.batch_words=200", "training.max_steps=4")


@pytest.fixture(scope="module")
def batches():
    return chunk_of(TASK)


@pytest.fixture(scope="module")
def traced():
    return Trainer(TASK, open_backend(threads=1), MemoryPlan(TASK, 1), None)


@pytest.fixture
def train(traced, batches, tmp_path):
    def run(name, steps=batches, stop=lambda: False):
        traced.folder, traced.memory = RunFolder(tmp_path / name), MemoryPlan(TASK, 1)
        try:
            traced.restore(traced.folder.newest_checkpoint(), None)
            traced.run(([batch] for batch in steps), {"synthetic": batches[0].examples[:1]}, stop)
        finally:
            traced.folder.close()
        return np.asarray(traced.vectors["weights"])

    return run


def test_out_of_memory_halves_the_batch_and_changes_no_result(train, traced, monkeypatch):
    expected, real, sizes = train("roomy"), traced._gradient, []

    def small_device(weights, parts):
        sizes.append(len(parts[0]["mask"]))
        if sizes[-1] > 2:
            raise MemoryError
        return real(weights, parts)

    monkeypatch.setattr(traced, "_gradient", small_device)
    np.testing.assert_allclose(train("small"), expected, atol=1e-4)
    assert sizes[0] > 2 >= sizes[-1]


def test_out_of_memory_on_a_single_table_loses_no_step(train, traced, batches, tmp_path, monkeypatch):
    real = traced._gradient

    def full_after_one_step(weights, parts):
        if traced.record.step:
            raise MemoryError
        return real(weights, parts)

    monkeypatch.setattr(traced, "_gradient", full_after_one_step)
    with pytest.raises(MemoryError):
        train("run")
    assert checkpoints(tmp_path / "run")[-1].name == "step-000000001.npz"


def test_out_of_memory_in_validation_loses_no_step(train, traced, tmp_path, monkeypatch):
    def exhausted(*_):
        raise tf.errors.ResourceExhaustedError(None, None, "OOM when allocating tensor")

    monkeypatch.setattr(traced.network, "predict", exhausted)
    monkeypatch.setattr(traced, "_predict", traced.backend.prediction_function(traced.network))
    monkeypatch.setattr(traced, "config", load_config("base", [*TINY, "training.max_steps=3"]))
    with pytest.raises(MemoryError):
        train("run")
    assert checkpoints(tmp_path / "run")[-1].name == "step-000000003.npz"


def test_a_non_finite_loss_reaches_neither_weights_nor_checkpoints(train, traced, batches, tmp_path):
    table = batches[0].examples[0]
    poisoned = type(batches[0])([table | {"traits": table["traits"] * np.nan}], batches[0].tally)
    assert np.isfinite(train("run", [batches[0], poisoned, *batches[1:]])).all()
    assert traced.record.totals["non_finite_steps"] == 1
    for path in checkpoints(tmp_path / "run"):
        assert all(np.isfinite(array).all() for array in archives.read_archive(path)[0].values())


def test_a_full_disk_destroys_nothing(train, batches, tmp_path, monkeypatch):
    expected = train("unbroken")
    train("run", stop=iter([False, False, True]).__next__)
    before = {path: path.read_bytes() for path in (tmp_path / "run" / "checkpoints").iterdir()}

    def write_half(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr(np, "savez", write_half)
        train("run", batches[2:])
    assert {path: path.read_bytes() for path in (tmp_path / "run" / "checkpoints").iterdir()} == before
    np.testing.assert_array_equal(train("run", batches[2:]), expected)


@pytest.mark.parametrize(
    ("error", "remedy"),
    [(OSError(errno.ENOSPC, "No space left"), "Free some space"), (MemoryError(), "Lower training.max_words")],
)
def test_a_full_disk_or_memory_is_one_message(tmp_path, capsys, monkeypatch, error, remedy):
    def full(*_):
        raise error

    monkeypatch.setattr(RunFolder, "write_config", full)
    assert main(arguments(tmp_path)) == 1
    assert remedy in capsys.readouterr().err


@pytest.mark.parametrize("exists", [True, False])
def test_empty_or_missing_data_is_refused_before_the_first_step(tmp_path, capsys, exists):
    """TIES fails here with `Incompatible shapes: [2] vs. [0]`."""
    if exists:
        (tmp_path / "tables").mkdir()
    assert main(arguments(tmp_path / "run", f"data.train=[synthetic, {tmp_path / 'tables'}]")) == 1
    assert str(tmp_path / "tables") in capsys.readouterr().err
    assert not checkpoints(tmp_path / "run")


def test_bad_examples_are_counted_and_listed(train, traced, tmp_path):
    assert main(["generate", "--count", "6", "-o", str(tmp_path / "tables")]) == 0
    cut, stray, *_ = sorted((tmp_path / "tables").glob("*.json"))
    cut.write_text(cut.read_text()[:50])
    label = json.loads(stray.read_text())
    label["tables"][0]["words"][0]["box"][0] = -40
    stray.write_text(json.dumps(label))
    train("run", chunk_of(task_of(*TINY, "training.batch_words=500", f"data.train={tmp_path / 'tables'}")))
    assert traced.record.totals["skipped_examples"] > 0
    assert traced.record.totals["repaired_boxes"] > 0
    (listed,) = (tmp_path / "run" / "skipped.txt").read_text().splitlines()
    assert cut.name in listed


def test_an_error_in_a_loader_names_its_cause(tmp_path):
    task = task_of(*TINY, f"generator.corpus=[{tmp_path / 'gone.jsonl'}]")
    loader = Loader(task, Mix(task.config.data.train, task.open_source), processes=1)
    with closing(loader), pytest.raises(InputError, match="a loader process failed: .*gone.jsonl"):
        next(loader.steps([0], 0))


def test_a_folder_of_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "model.onnx").write_text("mine")
    with pytest.raises(InputError, match="Set another run_dir"):
        RunFolder(tmp_path)


def test_the_clock_completes_the_schedule_before_max_minutes(monkeypatch):
    schedule = Schedule(TrainingConfig(max_minutes=10, max_steps=10**9), earlier_seconds=0)
    schedule.reserve_for_the_end(first_step_seconds=5, validation_seconds=4)
    rates = []
    for seconds in (60, 400, 585):
        monkeypatch.setattr(Schedule, "seconds", seconds)
        rates.append(schedule.learning_rate(1000, schedule.progress(1000)))
    assert rates[0] == schedule.config.learning_rate > rates[1] > rates[2] == 0


@pytest.mark.parametrize("task", TASKS)
def test_the_shipped_weights_fit_the_network(task):
    model, weights = read_weights("shipped", task)
    network = FlatNetwork(open_task(Config(task=task, model=model)))
    assert {name: array.shape for name, array in weights.items()} == network.shapes


def test_a_pickle_is_never_loaded(tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    np.savez(tmp_path / "weights.npz", payload=np.array([Payload()]))
    with pytest.raises(InputError, match="damaged"):
        read_weights(str(tmp_path), "structure")
    assert not (tmp_path / "ran").exists()
