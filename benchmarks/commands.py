"""`generate`, `check`, `convert`, `evaluate`, each writer, the report and a long PDF, at usual size and ten times that.

Each job runs twice on one thread: as a whole command-line process, start included, and through the Python API in this
process, after a small warm-up. Times are CPU seconds; "growth" is the API's time as a multiple of the usual size's.
- Data sets are generated tables. Through the API, `generate` only draws them; the command also saves them.
- A writer gets one regular table of 8 columns. The API's time is the writer's alone, whereas the command must first
  extract the table from given words.
- The report is of 20 x 8 tables, and is timed like the writers.
- The PDF repeats the pages of the files in --pdfs.
"""

from __future__ import annotations

import argparse
import io
import json
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import pypdfium2

import tablegraph
from measuring import TABLEGRAPH, print_machine, print_table, run_process, timed
from samples import regular_table, save_images
from tablegraph.batch.destination import FORMATS
from tablegraph.evaluation.scoring import Scoreboard
from tablegraph.evaluation.words import given_words
from tablegraph.evaluation.worst_page import worst_page
from tablegraph.structure import StructureModel
from tablegraph.writers.formats import write_tables
from tablegraph.writers.report import Report, draw_section
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.records.shards import write_shards
from tablegraph_data.sources import open_source
from tablegraph_data.table import Example

Job = tuple[tuple[object, ...], Callable[[], object]]  # the command's arguments, and the same work through the API


class Jobs:
    """Each public method prepares one job of a given size in `folder`."""

    def __init__(self, scratch: Path, model: str | None, pdfs: Path | None) -> None:
        self._scratch, self._pdfs = scratch, pdfs
        self._model_option = ("--model", model) if model else ()
        self._structure, self._extractor = StructureModel(model), tablegraph.Extractor(model)

    def generate(self, count: int, folder: Path) -> Job:
        generator = Generator(GeneratorConfig())
        command = "generate", "--count", count, "-o", folder
        return command, lambda: sum(generator.generate(seed).image.size for seed in range(count))

    def check(self, count: int, folder: Path) -> Job:
        data = self._data_set(count)
        return ("check", data), lambda: sum(1 for _ in map(open_source(data).examine, range(count)))

    def convert(self, count: int, folder: Path) -> Job:
        data = self._data_set(count)
        command = "convert", data, "-o", folder / "command"
        return command, lambda: write_shards(map(open_source(data).load, range(count)), folder / "api")

    def evaluate(self, count: int, folder: Path) -> Job:
        data = self._data_set(count)

        def score() -> str:
            scoreboard = Scoreboard(with_cliques=True)
            for example in map(open_source(data).__getitem__, range(count)):
                scoreboard.add(example, self._structure.predict(example.image, given_words(example.table)))
            return worst_page(scoreboard)

        return ("evaluate", data, "--report", folder / "worst.html", *self._model_option), score

    def write(self, ending: str, rows: int, folder: Path) -> Job:
        command, _, table = self._extraction(regular_table(rows, 8, 0), 1, folder)
        return (*command, "--format", ending), lambda: write_tables([table], ending, io.BytesIO())

    def report(self, count: int, folder: Path) -> Job:
        command, example, table = self._extraction(regular_table(20, 8, 0), count, folder)

        def write() -> None:
            report = Report(io.BytesIO())
            for number in range(count):
                report.add(str(number), draw_section(table, example.image, 1))
            report.write(io.BytesIO())

        return (*command, "--report", folder / "report.html"), write

    def pdf(self, pages: int, folder: Path) -> Job:
        documents = [pypdfium2.PdfDocument(path) for path in sorted(self._pdfs.glob("*.pdf"))]
        all_pages = [(document, page) for document in documents for page in range(len(document))]
        joined, path = pypdfium2.PdfDocument.new(), folder / "long.pdf"
        for document, page in islice(cycle(all_pages), pages):
            joined.import_pages(document, [page])
        joined.save(path)
        command = "extract", path, "-o", folder / "tables.json", "--threads", 1, *self._model_option
        return command, lambda: self._extractor.extract(path)

    def _data_set(self, count: int) -> Path:
        folder = self._scratch / f"data-{count}"
        if not folder.exists():
            run_process(*TABLEGRAPH, "generate", "--count", count, "-o", folder)
        return folder

    def _extraction(self, example: Example, copies: int, folder: Path) -> tuple[tuple, Example, tablegraph.Table]:
        words = [{"text": word.text, "box": word.box} for word in example.table.words]
        for name in ("images", "words"):
            (folder / name).mkdir()
        for path in save_images([example] * copies, folder / "images"):
            (folder / "words" / f"{path.stem}.json").write_text(json.dumps(words))
        inputs = folder / "images", "--words", folder / "words", "--cropped"
        command = "extract", *inputs, "-o", folder / "results", "--threads", 1, *self._model_option
        return command, example, self._extractor.extract(example.image, words, cropped=True)[0]


def measure(name: str, prepare: Callable[[int, Path], Job], usual: int, unit: str) -> list[dict[str, object]]:
    rows, api_seconds = [], []
    for size in (2, usual, 10 * usual):
        with tempfile.TemporaryDirectory() as folder:
            command, through_api = prepare(size, Path(folder))
            api_seconds.append(timed(through_api)[1])
            if len(api_seconds) == 1:  # the warm-up
                continue
            usage = run_process(*TABLEGRAPH, *command)
        rows.append(
            {
                "job": name,
                "size": f"{size:,} {unit}",
                "command s": f"{usage.cpu_seconds:.2f}",
                "peak MB": round(usage.peak_mb),
                "API s": f"{api_seconds[-1]:.4f}",
                "growth": f"{api_seconds[-1] / api_seconds[1]:.1f}",
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=50, help="the usual size of a data set")
    parser.add_argument("--rows", type=int, default=20, help="the usual size of a table to write")
    parser.add_argument("--pages", type=int, default=20, help="the usual size of a PDF and of a report")
    parser.add_argument("--pdfs", type=Path, help="a folder of PDFs with tables; without it, the PDF job is left out")
    parser.add_argument("--only", nargs="+", metavar="JOB", help="run only the jobs of these names")
    parser.add_argument("--model", help="a run folder or its model.onnx (default: the shipped model)")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = Jobs(Path(scratch), args.model, args.pdfs)
        plans = {
            name: (getattr(jobs, name), args.tables, "tables") for name in ("generate", "check", "convert", "evaluate")
        }
        plans |= {ending: (partial(jobs.write, ending), args.rows, "rows") for ending in FORMATS}
        plans["report"] = jobs.report, args.pages, "tables"
        if args.pdfs:
            plans["pdf"] = jobs.pdf, args.pages, "pages"
        if unknown := set(args.only or ()) - set(plans):
            parser.error(f"no job named {', '.join(unknown)}; choose from {', '.join(plans)}")
        print_table("Commands", [row for name in args.only or plans for row in measure(name, *plans[name])])


if __name__ == "__main__":
    main()
