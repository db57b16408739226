"""Tiny real training runs, for the tests of what must not stop one."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from tablegraph.config import load_config
from tablegraph.training.batches import make_chunk
from tablegraph.training.mix import Mix
from tablegraph.training.task import open_task

TINY = [
    "model={width: 16, pair_width: 4, stages: 1, blocks: 1}",
    "data.validation_tables=3",
    "training={max_steps: 60, batch_words: 60, max_words: 40, checkpoint_steps: 2, validation_steps: 25, log_steps: 5}",
    "training.threads=2",
    "training.loaders=1",
    "training.max_minutes=null",  # they count from the start of the process, which may be pytest's
]
PATIENCE_SECONDS = 300  # only a run that hangs takes this long
ENVIRONMENT = dict(os.environ)  # before a test that trains in this process adds TensorFlow's settings
PAUSE_AFTER_SAVING = """
import os, signal
from tablegraph.training.run_folder import RunFolder

def save_and_pause(folder, checkpoint, save=RunFolder.save):
    save(folder, checkpoint)
    if checkpoint.record.step == {step}:
        os.kill(os.getpid(), signal.SIGSTOP)

RunFolder.save = save_and_pause
"""


def task_of(*overrides, config="base"):
    return open_task(load_config(config, overrides))


def chunk_of(task, stream=0, chunk=0):
    return make_chunk(task, Mix(task.config.data.train, task.open_source), stream, chunk)


def unpadded(name, size):
    return size


def batch_of(task, *examples):
    """As the trainer hands it to the network."""
    sizes = np.float32([task.size(example) for example in examples])
    batch = task.stack(examples, task.plan_padding(examples, unpadded))
    return batch | {"size": sizes, "seed": np.zeros(len(sizes), np.int32)}


def arguments(run_dir, *overrides):
    return ["train", *(part for setting in (*TINY, f"run_dir={run_dir}", *overrides) for part in ("--set", setting))]


def start(run_dir, *overrides, prelude="", **environment):
    script = f"{prelude}\nimport sys; from tablegraph.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *arguments(run_dir, *overrides)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT | environment, process_group=0)


def paused_at(step, run_dir, *overrides):
    """A run that has stopped itself after saving that step, so that it cannot outrun the test. SIGCONT resumes it."""
    process = start(run_dir, *overrides, prelude=PAUSE_AFTER_SAVING.format(step=step))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while psutil.Process(process.pid).status() != psutil.STATUS_STOPPED:
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return process


def finish(process, status=0):
    """Its standard error. The pipe closes only once the loader processes have gone too."""
    try:
        errors = process.communicate(timeout=PATIENCE_SECONDS)[1]
    finally:
        process.kill()
    assert process.returncode == status, errors
    assert "Traceback" not in errors
    return errors


def checkpoints(run_dir):
    return sorted(Path(run_dir).glob("checkpoints/*.npz"))


def last_weights(run_dir):
    with np.load(checkpoints(run_dir)[-1]) as arrays:
        return np.concatenate([arrays[key].ravel() for key in sorted(arrays) if key.startswith("weights/")])
