"""Training throughput: our trainer on the paper's categories, against the TIES network at its published shapes.

Both run on the same cores, one by default (Linux only; elsewhere on all). Rates are by the wall clock, so keep the
machine quiet. Ours include drawing the tables. One is for the whole run, in which TensorFlow compiles code for each new
shape, and one for its second half. The baseline's leaves out its start-up; see ties_baseline.py. Two shares are given
for the loader: the time that the trainer waits for it, and the CPU time that it takes for a table, measured apart, as a
share of all the cores' time for a table.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import sys
import tempfile
from pathlib import Path
from statistics import harmonic_mean

import cv2
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from measuring import ROOT, TABLEGRAPH, print_machine, print_table, run_process, timed
from tablegraph.config import Config, load_config
from tablegraph.training.batches import CHUNK_BATCHES, make_chunk
from tablegraph.training.memory import reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.task import open_task


def loader_seconds_a_table(config: Config, steps: int) -> float:
    cv2.setNumThreads(1)
    reuse_freed_memory()
    task = open_task(config)
    mix = Mix(config.data.train, task.open_source)
    numbers = range(math.ceil(steps / CHUNK_BATCHES))
    chunks = (make_chunk(task, mix, 0, number) for number in numbers)
    tables, seconds = timed(sum, (len(batch.examples) for chunk in chunks for batch in chunk))
    return seconds / tables


def warm_rate(events: Path) -> float:
    rates = [event.value for event in EventAccumulator(str(events)).Reload().Scalars("speed/tables_per_second")]
    return harmonic_mean(rates[len(rates) // 2 :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=ROOT / "configs" / "paper.yaml")
    parser.add_argument("--steps", type=int, default=1000, help="of our trainer")
    parser.add_argument("--baseline-steps", type=int, default=10, help="of 4 tables each")
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="passed on to our trainer")
    args = parser.parse_args()
    print_machine()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])

    script = ROOT / "benchmarks" / "ties_baseline.py"
    same_kernels = {"TF_ENABLE_ONEDNN_OPTS": "1"}  # as our trainer sets
    baseline_usage = run_process(sys.executable, script, "--steps", args.baseline_steps, environment=same_kernels)
    baseline = json.loads(baseline_usage.output.splitlines()[-1])
    with tempfile.TemporaryDirectory() as folder:
        settings = f"run_dir={folder}/run", f"training.max_steps={args.steps}", *args.set
        overrides = [f"--set={setting}" for setting in settings]
        usage = run_process(*TABLEGRAPH, "train", "--config", args.config, *overrides, environment={})
        ours = json.loads(Path(folder, "run", "metrics.json").read_text())
        warm = {"tables_per_second": warm_rate(Path(folder, "run", "tensorboard"))}
    loading = loader_seconds_a_table(load_config(args.config, args.set), min(args.steps, 200))
    ours["loader_cpu_share"] = loading * ours["tables_per_second"] / args.cores

    rows = [
        {
            "trainer": name,
            "tables a second": f"{figures['tables_per_second']:.1f}",
            "x baseline": f"{figures['tables_per_second'] / baseline['tables_per_second']:.1f}",
            "waiting for the loader": f"{figures.get('loader_share', 0):.0%}",
            "loader's CPU": f"{figures.get('loader_cpu_share', 0):.0%}",
            "peak MB": round(peak_mb),
        }
        for name, figures, peak_mb in (
            (f"TIES, {baseline['weights']:,} weights", baseline, baseline_usage.peak_mb),
            (f"tablegraph, {args.config.name}", ours, usage.peak_mb),
            ("its second half", ours | warm, usage.peak_mb),
        )
    ]
    print_table(f"Training on {args.cores} core(s)", rows)


if __name__ == "__main__":
    main()
