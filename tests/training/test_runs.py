"""Whole runs of `tablegraph train`, each in a process of its own."""

import json
import os
import platform
import shutil
import signal
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tablegraph.cli import main
from tablegraph.config import load_config
from training_runs import arguments, checkpoints, finish, last_weights, paused_at, start

pytestmark = pytest.mark.slow
shares_the_unbroken_run = pytest.mark.xdist_group("unbroken")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    run_dir = tmp_path_factory.mktemp("unbroken")
    finish(start(run_dir))
    return run_dir


def board_of(run_dir):
    return EventAccumulator(str(run_dir / "tensorboard")).Reload()


def contents(run_dir):
    return {path: path.read_bytes() for path in run_dir.rglob("*") if path.is_file() and path.name != ".lock"}


@shares_the_unbroken_run
def test_a_run_learns_logs_and_exports(unbroken, tmp_path):
    board = board_of(unbroken)
    losses = [event.value for event in board.Scalars("loss/total")]
    assert min(losses[-3:]) < 0.8 * losses[0]
    wanted = {"training/learning_rate", "speed/tables_per_second", "speed/padded_share", "data/repaired_boxes"}
    assert wanted | {"validation/exact", "validation/row_recall"} <= set(board.Tags()["scalars"])
    assert {"cells/0", "rows/0", "columns/0"} <= set(board.Tags()["images"])
    assert {"validation/loss", "training/gradient_norm"} <= set(board.Tags()["scalars"])
    assert b"max_steps: 60" in board.Tensors("config/text_summary")[0].tensor_proto.string_val[0]
    weights = load_config(unbroken / "config.yaml").training.loss_weights
    optimised = sum(weight * board.Scalars(f"loss/{name}")[-1].value for name, weight in weights.items())
    assert losses[-1] == pytest.approx(optimised, rel=1e-4)
    metrics = json.loads((unbroken / "metrics.json").read_text())
    merits = zip(*(board.Scalars(f"validation/{name}") for name in ("adjacency_f1", "exact")), strict=True)
    assert metrics["validation"]["step"] == max((f1.value + exact.value, f1.step) for f1, exact in merits)[1]

    assert main(["generate", "--count", "1", "-o", str(tmp_path)]) == 0
    script = "import sys, tablegraph; print(len(tablegraph.extract(sys.argv[1], model=sys.argv[2], cropped=True)), 'tensorflow' in sys.modules)"  # noqa: E501
    command = [sys.executable, "-c", script, next(tmp_path.glob("*.png")), unbroken]
    assert subprocess.check_output(command, text=True) == "1 False\n"


@shares_the_unbroken_run
def test_signals_a_kill_and_a_damaged_checkpoint_change_no_weight(unbroken, tmp_path, capsys):
    process = paused_at(5, tmp_path, "training.checkpoint_steps=5")
    assert main(arguments(tmp_path)) == 1
    assert "another process is training" in capsys.readouterr().err
    os.killpg(process.pid, signal.SIGINT)
    process.send_signal(signal.SIGCONT)
    saved_at = int(finish(process, 130).split("Stopped and saved at step ")[1].split(".")[0])
    assert checkpoints(tmp_path)[-1].name == f"step-{saved_at:09d}.npz"

    process = paused_at(12, tmp_path)
    process.kill()
    assert f"resuming at step {saved_at}" in finish(process, -9)

    newest = checkpoints(tmp_path)[-1]
    newest.write_bytes(newest.read_bytes()[:5000])
    assert "is damaged" in finish(start(tmp_path))
    np.testing.assert_array_equal(last_weights(tmp_path), last_weights(unbroken))


@shares_the_unbroken_run
def test_a_finished_run_and_a_changed_model_touch_nothing(unbroken, capsys):
    before = contents(unbroken)
    assert main(arguments(unbroken)) == 0
    assert "is finished" in capsys.readouterr().err
    assert main(arguments(unbroken, "model.width=32")) == 1
    assert "model.width is 16, not 32" in capsys.readouterr().err
    assert contents(unbroken) == before


def test_a_killed_loader_is_one_message_and_loses_no_step(tmp_path):
    process = paused_at(2, tmp_path, "training.max_steps=100000")
    for child in psutil.Process(process.pid).children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    process.send_signal(signal.SIGCONT)
    assert "error: a loader process was killed" in finish(process, 1)
    assert np.isfinite(last_weights(tmp_path)).all()


# One operation asks for 2 GB in a large batch. Under a limit that the network itself nearly fills, chance decides which
# operation meets it, and TensorFlow crashes in some.
GREEDY_LOSS = """
import tensorflow as tf
from tablegraph.training.objective import FlatNetwork

def greedy_loss(network, weights, batch, loss=FlatNetwork.loss):
    total, statistics = loss(network, weights, batch)
    count = tf.where(tf.shape(batch["mask"])[0] > 4, 2**29, 1)
    return total, statistics + 1e-30 * tf.reduce_max(tf.random.uniform([count]))

FlatNetwork.loss = greedy_loss
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only oneDNN's allocator on x86 takes a limit")
def test_a_run_goes_on_when_tensorflows_allocator_runs_out(tmp_path):
    settings = ("training.max_steps=1", "training.batch_words=400")
    limit = {"TF_ENABLE_ONEDNN_OPTS": "1", "TF_MKL_ALLOC_MAX_BYTES": str(2**30)}
    assert "Halving the batch" in finish(start(tmp_path, *settings, prelude=GREEDY_LOSS, **limit))
    assert (tmp_path / "model.onnx").exists()


def two_free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def test_two_workers_match_one_machine_with_two_devices(tmp_path):
    settings = ("training.max_steps=6", "training.warmup_steps=0")
    two_devices = (
        "import tensorflow as tf; cpu = tf.config.list_physical_devices('CPU')[0];"
        "tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)"
    )
    single = start(tmp_path / "single", *settings, "training.batches_per_step=2")
    devices = start(tmp_path / "devices", *settings, prelude=two_devices)
    finish(single), finish(devices)
    cluster = {"worker": [f"127.0.0.1:{port}" for port in two_free_ports()]}
    tasks = [json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}}) for index in range(2)]
    for worker in [start(tmp_path / f"worker{i}", *settings, TF_CONFIG=task) for i, task in enumerate(tasks)]:
        finish(worker)
    assert not (tmp_path / "worker1").exists()
    for name in ("worker0", "devices"):
        np.testing.assert_allclose(last_weights(tmp_path / name), last_weights(tmp_path / "single"), atol=1e-4)


def test_jax_trains_without_tensorflow_and_exports_elsewhere(tmp_path):
    no_tensorflow = "import sys; sys.modules['tensorflow'] = None"
    settings = ("training.max_steps=3", "training.batch_words=1", "training.max_words=16", "data.validation_tables=1")
    assert "To export" in finish(start(tmp_path / "there", *settings, prelude=no_tensorflow, KERAS_BACKEND="jax"))
    assert board_of(tmp_path / "there").Tags()["images"]
    shutil.move(tmp_path / "there", tmp_path / "here")
    finish(start(tmp_path / "here", *settings, "data.train=[data/left/behind]"))
    assert (tmp_path / "here" / "model.onnx").stat().st_size > 10_000
