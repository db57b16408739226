"""How a batch gains from a second worker, locally and on a Dask cluster, and what a rerun costs.

Each figure is the best wall-clock time of whole commands, so run it on an idle machine with two cores or more.
The cluster runs on this machine's loopback address, and is started before the clock.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from distributed import LocalCluster

from measuring import ONE_THREAD, TABLEGRAPH, print_machine, print_table, run_process

LOOPBACK = "127.0.0.1"


@contextmanager
def cluster_options(workers: int) -> Iterator[tuple[str, ...]]:
    place = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=workers, threads_per_worker=1, env=ONE_THREAD, **place) as cluster:
        yield "--scheduler", cluster.scheduler_address


def seconds(inputs: Path, options: tuple[str, ...], repeats: int) -> tuple[float, float]:
    """Of a first run, and of a rerun that finds every result current."""
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results")
        for _ in range(repeats):
            shutil.rmtree(results, ignore_errors=True)
            times.append(run_process(*TABLEGRAPH, "extract", inputs, "-o", results, *options).wall_seconds)
        return min(times), run_process(*TABLEGRAPH, "extract", inputs, "-o", results, *options).wall_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", type=Path, help="a folder of images and PDFs")
    parser.add_argument("--repeats", type=int, default=2)
    args = parser.parse_args()
    print_machine()
    rows = []
    for where in ("local", "Dask"):
        times = {}
        for workers in (1, 2):
            with cluster_options(workers) if where == "Dask" else nullcontext(("--threads", str(workers))) as options:
                times[workers], rerun = seconds(args.inputs, options, args.repeats)
        figures = {"1 worker, s": times[1], "2 workers, s": times[2], "Gain": times[1] / times[2], "Rerun, s": rerun}
        rows.append({"Workers": where} | {name: f"{value:.2f}" for name, value in figures.items()})
    print_table(f"The batch in {args.inputs.name}", rows)


if __name__ == "__main__":
    main()
