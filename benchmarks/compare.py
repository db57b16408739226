"""tablegraph beside Table Transformer, SLANet-plus, img2table and RapidOCR, on the same tables in the same run.

The first run installs the peers into .venv-peers, and fetches Table Transformer from Hugging Face.

Each system runs in its own process on one thread, and they take turns. A table's time is the CPU time from a decoded
image to cells with their text; the median is shown, and its ratio to ours. Memory is the process's peak.
- From given words: SLANet-plus gets them joined into phrases, as it expects, at no charge.
- From pixels: RapidOCR reads each table once. Every peer gets those words and is charged that time, and the larger
  of the two processes' peaks.
- Cold start: the whole process, on the table with the fewest words; the median of several runs.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import ROOT, print_machine, print_table, run_process
from peers.environment import peers_python
from samples import data_parser, load_examples, save_images
from tablegraph.evaluation.metrics import mean_scores, table_scores
from tablegraph.evaluation.words import given_words
from tablegraph_data.table import Example, Table, Word
from worker import ENVIRONMENT, Timed, Worker, take_turns

PEERS = {"table_transformer": "Table Transformer", "slanet_plus": "SLANet-plus", "img2table": "img2table"}
Row = dict[str, object]


def phrases(words: list[Word]) -> list[Word]:
    """Joins each word to the phrase that ends just before it on its line."""
    joined: list[Word] = []
    for word in sorted(words, key=lambda word: word.box[0]):
        x0, y0, x1, y1 = word.box
        for phrase in joined:
            left, top, right, bottom = phrase.box
            if top < (y0 + y1) / 2 < bottom and x0 - right < 0.7 * max(y1 - y0, bottom - top):
                phrase.text += " " + word.text
                phrase.box = left, min(top, y0), max(right, x1), max(bottom, y1)
                break
        else:
            joined.append(Word(word.text, word.box))
    return sorted(joined, key=lambda phrase: phrase.box[1])


class Ranking:
    """The rows of one printed table. The first is ours, and the others' times are also given as multiples of it."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._our_seconds = 0.0

    def add(self, name: str, seconds: list[float], peak_mb: float, **more: object) -> None:
        self._our_seconds = self._our_seconds or median(seconds)
        speed = {"CPU ms": f"{1000 * median(seconds):.1f}", "x ours": f"{median(seconds) / self._our_seconds:.1f}"}
        self.rows.append({"system": name, **more, **speed, "peak MB": round(peak_mb)})

    def add_scored(self, name: str, examples: list[Example], results: list[Timed], peak_mb: float) -> None:
        tables, seconds = zip(*results, strict=True)
        tables = [table or Table() for table in tables]
        scores = mean_scores(map(table_scores, (example.table for example in examples), tables))
        self.add(name, list(seconds), peak_mb, **{score: f"{value:.4f}" for score, value in scores.items()})

    def add_process(self, name: str, runs: int, *command: object) -> None:
        usages = [run_process(*command, environment=ENVIRONMENT) for _ in range(runs)]
        wall = {"wall ms": round(1000 * median(usage.wall_seconds for usage in usages))}
        self.add(name, [usage.cpu_seconds for usage in usages], max(usage.peak_mb for usage in usages), **wall)


def compare(examples: list[Example], args: argparse.Namespace) -> None:
    python, images = peers_python(), [example.image for example in examples]
    given = [given_words(example.table) for example in examples]
    from_words, from_pixels = Ranking(), Ranking()

    def start_peers() -> dict[str, Worker]:
        return {peer: Worker(f"peers.{peer}.CropReader", args.scans, python=python) for peer in args.peers}

    ours, peers = Worker("ours.CropReader", args.model), start_peers()
    words = {worker: map(phrases, given) if peer == "slanet_plus" else given for peer, worker in peers.items()}
    results = take_turns({key: list(zip(images, own, strict=True)) for key, own in ({ours: given} | words).items()})
    for name, worker in {"tablegraph": ours, **{PEERS[peer]: worker for peer, worker in peers.items()}}.items():
        from_words.add_scored(name, examples, results[worker], worker.finish())
    print_table(f"Structure from given words, {len(examples)} tables", from_words.rows)

    ours, ocr = Worker("ours.CropReader", args.model), Worker("peers.rapid_ocr.Reader", python=python)
    results = take_turns(dict.fromkeys((ours, ocr), [(image,) for image in images]))
    (read, reading_seconds), ocr_mb, peers = zip(*results[ocr], strict=True), ocr.finish(), start_peers()
    from_pixels.add_scored("tablegraph", examples, results[ours], ours.finish())
    from_pixels.add("RapidOCR alone", list(reading_seconds), ocr_mb)
    for peer, worker in peers.items():
        (own,) = take_turns({worker: list(zip(images, read, strict=True))}).values()
        both = [Timed(table, seconds + more) for (table, seconds), more in zip(own, reading_seconds, strict=True)]
        from_pixels.add_scored(f"RapidOCR + {PEERS[peer]}", examples, both, max(worker.finish(), ocr_mb))
    print_table(f"Pixels to cells, {len(examples)} tables", from_pixels.rows)


def cold_start(example: Example, args: argparse.Namespace) -> None:
    cold, runs = Ranking(), args.cold_runs
    with tempfile.TemporaryDirectory() as folder:
        (image,) = save_images([example], Path(folder))
        infer = sys.executable, ROOT / "infer.py", image, "--threads", 1, *(("--model", args.model) * bool(args.model))
        cold.add_process("infer.py", runs, *infer)
        cold.add_process("infer.py --cropped", runs, *infer, "--cropped")
        for peer in args.peers:
            command = peers_python(), ROOT / "benchmarks" / "cold_peer.py", peer, image
            # Table Transformer takes many seconds, and is not the one to beat.
            cold.add_process(f"RapidOCR + {PEERS[peer]}", 1 if peer == "table_transformer" else runs, *command)
    print_table(f"Cold start, one table of {len(example.table.words)} words", cold.rows)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--scans", action="store_true", help="Table Transformer's best settings for scans such as UNLV")
    parser.add_argument("--cold-runs", type=int, default=3)
    args = parser.parse_args()
    examples = load_examples(args.data, args.limit)
    print_machine()
    compare(examples, args)
    cold_start(min(examples, key=lambda example: len(example.table.words)), args)


if __name__ == "__main__":
    main()
