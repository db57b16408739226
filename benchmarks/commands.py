"""Each command and output format, at a usual size and ten times that.

Each job runs twice on one thread: as a whole command-line process, start included, and through the Python API in this
process, after a small warm-up. Times are CPU seconds; "growth" is the API's time as a multiple of the usual size's.
- Data sets are generated tables. Through the API, `generate` only draws tables or pages; the command also saves them.
- A writer gets one regular table of 8 columns. The API's time is the writer's alone, whereas the command must first
  extract the table from given words.
- The report is of 20 x 8 tables, and is timed like the writers.
- `one-file` extracts such tables from given words, and stacks them in one workbook.
- `export` turns their results into a folder of CSV files, `export-ENDING` into one file, and `export-join` joins them.
- `review` starts the server, and asks for the page, its first input and every input's summary. No browser runs.
- The PDF repeats the pages of the files in --pdfs.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2

from command_jobs import ROWS, Job, Jobs
from measuring import print_machine, print_table, timed
from tablegraph.batch.destination import FORMATS, STACKING_FORMATS
from tablegraph.machine import one_blas_thread

WARM_UP_SIZE = 2


class Plan(NamedTuple):
    prepare: Callable[[int, Path], Job]
    usual_size: int
    unit: str


def plans_for(jobs: Jobs, args: argparse.Namespace) -> dict[str, Plan]:
    plans = {
        "generate": Plan(partial(jobs.generate, "structure"), args.tables, "tables"),
        "generate-pages": Plan(partial(jobs.generate, "pages"), args.pages, "pages"),
        **{name: Plan(getattr(jobs, name), args.tables, "tables") for name in ("check", "convert", "evaluate")},
        **{ending: Plan(partial(jobs.write, ending), args.rows, "rows") for ending in FORMATS},
        "report": Plan(jobs.report, args.pages, "tables"),
        "one-file": Plan(jobs.one_file, args.pages, "inputs"),
        "export": Plan(jobs.export, args.pages, "results"),
    }
    for ending in STACKING_FORMATS:
        plans[f"export-{ending}"] = Plan(partial(jobs.export_to_one_file, ending), args.pages, "results")
    plans["export-join"] = Plan(jobs.export_joined, args.pages, "pages")
    plans["review"] = Plan(jobs.review, args.pages, "inputs")
    return plans | {"pdf": Plan(jobs.pdf, args.pages, "pages")} if args.pdfs else plans


def measure(name: str, plan: Plan) -> list[dict[str, object]]:
    rows, api_seconds = [], []
    for size in (WARM_UP_SIZE, plan.usual_size, 10 * plan.usual_size):
        with tempfile.TemporaryDirectory() as folder:
            job = plan.prepare(size, Path(folder))
            api_seconds.append(timed(job.through_api)[1])
            if len(api_seconds) == 1:  # the warm-up
                continue
            usage = job.through_command()
        rows.append(
            {
                "job": name,
                "size": f"{size:,} {plan.unit}",
                "command s": f"{usage.cpu_seconds:.2f}",
                "peak MB": round(usage.peak_mb),
                "API s": f"{api_seconds[-1]:.4f}",
                "growth": f"{api_seconds[-1] / api_seconds[1]:.1f}",
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=20, help="the usual size of a data set")
    parser.add_argument("--rows", type=int, default=ROWS, help="the usual size of a table to write")
    parser.add_argument("--pages", type=int, default=20, help="the usual number of pages, inputs or results")
    parser.add_argument("--pdfs", type=Path, help="a folder of PDFs with tables; without it, the PDF job is left out")
    parser.add_argument("--only", nargs="+", metavar="JOB", help="run only the jobs of these names")
    parser.add_argument("--model", help="a run folder or its model.onnx (default: the shipped model)")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print_machine()
    with tempfile.TemporaryDirectory() as scratch, one_blas_thread():
        plans = plans_for(Jobs(Path(scratch), args.model, args.pdfs), args)
        if unknown := set(args.only or ()) - set(plans):
            parser.error(f"no job named {', '.join(unknown)}; choose from {', '.join(plans)}")
        print_table("Commands", [row for name in args.only or plans for row in measure(name, plans[name])])


if __name__ == "__main__":
    main()
