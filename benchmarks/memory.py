"""Whether training stays inside `training.memory_mb`, and stays level.

Runs `tablegraph train` and adds up the resident memory of all its processes ten times a second, from start to export.
Pages that the processes share count once for each, so the true use is lower.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from contextlib import suppress

import psutil

from measuring import TABLEGRAPH, print_machine, print_table
from tablegraph.config import load_config

STRETCHES = 6


def resident_megabytes(command: list[str]) -> list[float]:
    process, samples = subprocess.Popen(command), []
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            trainer = psutil.Process(process.pid)
            samples.append(sum(each.memory_info().rss for each in (trainer, *trainer.children(True))) / 2**20)
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(process.returncode)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", default="base")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="passed on to the trainer")
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        settings = [f"run_dir={folder}", "training.max_steps=null", f"training.max_minutes={args.minutes}", *args.set]
        started = time.monotonic()
        samples = resident_megabytes([*TABLEGRAPH, "train", "--config", args.config, *(f"--set={s}" for s in settings)])
        minutes = (time.monotonic() - started) / 60
    row: dict[str, object] = {"memory_mb": load_config(args.config, settings).training.memory_mb}
    for index in range(STRETCHES):
        stretch = samples[index * len(samples) // STRETCHES : (index + 1) * len(samples) // STRETCHES]
        row[f"to minute {minutes * (index + 1) / STRETCHES:.1f}"] = round(max(stretch))
    print_table("Peak MB in each stretch", [row])


if __name__ == "__main__":
    main()
