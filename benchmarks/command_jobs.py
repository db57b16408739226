"""The work that commands.py times: each job as a whole command, and the same through the Python API."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import psutil
import pypdfium2

import tablegraph
from measuring import ONE_THREAD, TABLEGRAPH, Usage, run_process, watched
from samples import regular_table, save_images
from tablegraph.evaluation.scoring import Scoreboard
from tablegraph.evaluation.words import given_words
from tablegraph.evaluation.worst_page import worst_page
from tablegraph.postprocess.joining import join_tables
from tablegraph.review.folder import Folder
from tablegraph.review.reader import ScanReader
from tablegraph.review.server import create_app
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.formats import write_stacked, write_tables
from tablegraph.writers.report import Report, draw_section
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.pages.generate import PageGenerator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.records.shards import write_shards
from tablegraph_data.result_files import result_json
from tablegraph_data.sources import open_source
from tablegraph_data.table import Example, Table

ROWS, COLUMNS = 20, 8  # of the usual table
# A job in the background ignores Ctrl-C, so the server is made to take SIGTERM for it.
STOPPABLE = "import signal; signal.signal(signal.SIGTERM, signal.default_int_handler); "


@dataclass
class Job:
    through_command: Callable[[], Usage]
    through_api: Callable[[], object]


def command(*arguments: object) -> Callable[[], Usage]:
    return partial(run_process, *TABLEGRAPH, *arguments)


class Jobs:
    """Each public method prepares one job of a given size in `folder`."""

    def __init__(self, scratch: Path, model: str | None, pdfs: Path | None) -> None:
        self._scratch, self._pdfs = scratch, pdfs
        self._model_option = ("--model", model) if model else ()
        self._extractor = tablegraph.Extractor(model)

    def generate(self, task: str, count: int, folder: Path) -> Job:
        generator = (PageGenerator if task == "pages" else Generator)(GeneratorConfig())
        return Job(
            command("generate", "--task", task, "--count", count, "-o", folder),
            lambda: sum(generator.generate(seed).image.size for seed in range(count)),
        )

    def check(self, count: int, folder: Path) -> Job:
        data = self._data_set(count)
        return Job(command("check", data), lambda: sum(1 for _ in map(open_source(data).examine, range(count))))

    def convert(self, count: int, folder: Path) -> Job:
        data = self._data_set(count)
        return Job(
            command("convert", data, "-o", folder / "command"),
            lambda: write_shards(map(open_source(data).load, range(count)), folder / "api"),
        )

    def evaluate(self, count: int, folder: Path) -> Job:
        data, structure = self._data_set(count), self._extractor.pipeline().structure

        def score() -> str:
            scoreboard = Scoreboard(with_cliques=True)
            for example in map(open_source(data).__getitem__, range(count)):
                scoreboard.add(example, structure.predict(example.image, given_words(example.table)))
            return worst_page(scoreboard)

        return Job(command("evaluate", data, "--report", folder / "worst.html", *self._model_option), score)

    def write(self, ending: str, rows: int, folder: Path) -> Job:
        example = regular_table(rows, COLUMNS, 0)
        table, arguments = self._read(example), self._extraction(example, 1, folder)
        return Job(
            command(*arguments, "-o", folder / "results", "--format", ending),
            lambda: write_tables([table], ending, io.BytesIO()),
        )

    def report(self, count: int, folder: Path) -> Job:
        example = regular_table(ROWS, COLUMNS, 0)
        table, arguments = self._read(example), self._extraction(example, count, folder)

        def write() -> None:
            report = Report(io.BytesIO())
            for number in range(count):
                report.add(str(number), draw_section(table, example.image, 1))
            report.write(io.BytesIO())

        return Job(command(*arguments, "-o", folder / "results", "--report", folder / "report.html"), write)

    def one_file(self, count: int, folder: Path) -> Job:
        example = regular_table(ROWS, COLUMNS, 0)
        arguments = self._extraction(example, count, folder)
        images = sorted(folder.glob("images/*"))
        read = (self._extractor.extract(path, folder / f"words/{path.stem}.json", cropped=True) for path in images)
        return Job(
            command(*arguments, "-o", folder / "all.xlsx"),
            lambda: write_stacked(map(DocumentTables, read), "xlsx", io.BytesIO()),
        )

    def export(self, count: int, folder: Path) -> Job:
        paths = self._results(count, folder / "results")
        return Job(
            command("export", folder / "results", "-o", folder / "exported"),
            lambda: [write_tables(tablegraph.load(path), "csv", io.BytesIO()) for path in paths],
        )

    def export_to_one_file(self, ending: str, count: int, folder: Path) -> Job:
        paths = self._results(count, folder / "results")
        return Job(
            command("export", folder / "results", "-o", folder / f"all.{ending}"),
            lambda: write_stacked(map(DocumentTables, map(tablegraph.load, paths)), ending, io.BytesIO()),
        )

    def export_joined(self, pages: int, folder: Path) -> Job:
        path = folder / "long.json"
        path.write_text("".join(result_json(self._varied_tables(pages))))
        return Job(
            command("export", path, "--join", "-o", folder / "long.csv"),
            lambda: write_tables(join_tables(tablegraph.load(path)), "csv", io.BytesIO()),
        )

    def review(self, count: int, folder: Path) -> Job:
        save_images([regular_table(ROWS, COLUMNS, 0)] * count, folder)
        self._results(count, folder)

        def open_page() -> None:
            client = create_app(Folder(folder), ScanReader()).test_client()
            client.get("/")
            _ask_as_the_page_does(lambda action, **body: client.post(f"/api/{action}", json=body).json)

        return Job(partial(_open_review_page, folder), open_page)

    def pdf(self, pages: int, folder: Path) -> Job:
        documents = [pypdfium2.PdfDocument(path) for path in sorted(self._pdfs.glob("*.pdf"))]
        all_pages = [(document, page) for document in documents for page in range(len(document))]
        joined, path = pypdfium2.PdfDocument.new(), folder / "long.pdf"
        for document, page in islice(cycle(all_pages), pages):
            joined.import_pages(document, [page])
        joined.save(path)
        return Job(
            command("extract", path, "-o", folder / "tables.json", "--threads", 1, *self._model_option),
            lambda: self._extractor.extract(path),
        )

    def _data_set(self, count: int) -> Path:
        folder = self._scratch / f"data-{count}"
        if not folder.exists():
            command("generate", "--count", count, "-o", folder)()
        return folder

    def _read(self, example: Example) -> Table:
        return self._extractor.extract(example.image, example.table.words, cropped=True)[0]

    def _extraction(self, example: Example, copies: int, folder: Path) -> tuple[object, ...]:
        """Saves images with their words, and gives the arguments that read them."""
        words = [{"text": word.text, "box": word.box} for word in example.table.words]
        for name in ("images", "words"):
            (folder / name).mkdir()
        for path in save_images([example] * copies, folder / "images"):
            (folder / "words" / f"{path.stem}.json").write_text(json.dumps(words))
        inputs = folder / "images", "--words", folder / "words", "--cropped"
        return "extract", *inputs, "--threads", 1, *self._model_option

    def _varied_tables(self, count: int) -> Iterator[Table]:
        """One a page. Each has figures of its own, as equal ones would be read only once."""
        random, table = np.random.default_rng(count), self._read(regular_table(ROWS, COLUMNS, 0))
        for page in range(1, count + 1):
            varied = deepcopy(table)
            varied.page = page
            for word in varied.words[COLUMNS:]:
                word.text = varied.cells[word.cell].text = f"{random.uniform(0, 100_000):,.2f}"
            yield varied

    def _results(self, count: int, folder: Path) -> list[Path]:
        folder.mkdir(exist_ok=True)
        paths = [folder / f"{number}.json" for number in range(count)]
        for path, table in zip(paths, self._varied_tables(count), strict=True):
            table.page = 1
            path.write_text("".join(result_json([table])))
        return paths


def _ask_as_the_page_does(post: Callable[..., dict]) -> None:
    names = post("inputs")["names"]
    post("open", name=names[0])
    post("picture", name=names[0])
    post("summaries", names=names)


def _open_review_page(folder: Path) -> Usage:
    python, option, program = TABLEGRAPH
    process, usage = watched([python, option, STOPPABLE + program, "review", folder, "--no-browser"], ONE_THREAD)
    fetch = build_opener(ProxyHandler({})).open

    def post(action: str, **body: object) -> dict:
        place = address.replace("/?", f"/api/{action}?")
        return json.load(fetch(Request(place, json.dumps(body).encode(), {"Content-Type": "application/json"})))

    if address := process.stdout.readline().decode().strip():
        try:
            fetch(address).read()
            _ask_as_the_page_does(post)
        finally:
            (server,) = psutil.Process(process.pid).children()
            server.terminate()
    return usage()
