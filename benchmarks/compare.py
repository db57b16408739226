"""tablegraph beside Table Transformer, SLANet-plus, img2table and RapidOCR, on the same tables in the same run.

The first run installs the peers into .venv-peers, and fetches Table Transformer from Hugging Face.

Each system runs in its own process on one thread. A table's time is the CPU time from a decoded image to cells with
their text, after one call to warm up; the median is shown, and its ratio to ours. Memory is the process's peak.
- From given words: SLANet-plus gets them joined into phrases, as it expects, at no charge.
- From pixels: RapidOCR reads each table once. Every peer gets those words and is charged that time, and the larger
  of the two processes' peaks.
- Cold start: the whole process, on the table with the fewest words; the median of several runs.
"""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from measuring import ROOT, ProcessFailed, print_machine, print_table, run_process
from peers.environment import peers_python
from samples import data_parser, load_examples, save_images
from tablegraph.evaluation.metrics import mean_scores, table_scores
from tablegraph.evaluation.words import given_words
from tablegraph_data.table import Example, Word
from worker import ENVIRONMENT, OCR, PIXELS, WORDS, Job, Timed, run_job

PEERS = {"table_transformer": "Table Transformer", "slanet_plus": "SLANet-plus", "img2table": "img2table"}
GIVEN = "given"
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
        scores = mean_scores(map(table_scores, (example.table for example in examples), tables))
        self.add(name, list(seconds), peak_mb, **{score: f"{value:.4f}" for score, value in scores.items()})

    def add_process(self, name: str, runs: int, *command: object) -> None:
        usages = [run_process(*command, environment=ENVIRONMENT) for _ in range(runs)]
        wall = {"wall ms": round(1000 * median(usage.wall_seconds for usage in usages))}
        self.add(name, [usage.cpu_seconds for usage in usages], max(usage.peak_mb for usage in usages), **wall)


def compare(examples: list[Example], job: Job, peers: list[str], cold_runs: int) -> None:
    python = peers_python()
    from_words, from_pixels, cold = Ranking(), Ranking(), Ranking()
    given = [given_words(example.table) for example in examples]
    smallest = min(zip(map(len, given), job.images, strict=True))[1]

    results, usage = run_job(replace(job, system=WORDS, word_sets={GIVEN: given}))
    from_words.add_scored("tablegraph", examples, [result[GIVEN] for result in results], usage.peak_mb)
    results, usage = run_job(replace(job, system=PIXELS))
    from_pixels.add_scored("tablegraph", examples, [result[PIXELS] for result in results], usage.peak_mb)
    infer = sys.executable, ROOT / "infer.py", smallest, "--threads", 1, *(("--model", job.model) if job.model else ())
    cold.add_process("infer.py", cold_runs, *infer)
    cold.add_process("infer.py --cropped", cold_runs, *infer, "--cropped")

    results, ocr_usage = run_job(replace(job, system=OCR), python)
    read, reading_seconds = map(list, zip(*(result[OCR] for result in results), strict=True))
    from_pixels.add("RapidOCR alone", reading_seconds, ocr_usage.peak_mb)

    for peer in peers:
        name, words = PEERS[peer], list(map(phrases, given)) if peer == "slanet_plus" else given
        print(f"Running {name}", file=sys.stderr)
        try:
            results, usage = run_job(replace(job, system=peer, word_sets={GIVEN: words, OCR: read}), python)
        except ProcessFailed as failure:
            print(f"{name} was not run: {str(failure).splitlines()[-1]}")
            continue
        from_words.add_scored(name, examples, [result[GIVEN] for result in results], usage.peak_mb)
        both = [(result[OCR][0], result[OCR][1] + more) for result, more in zip(results, reading_seconds, strict=True)]
        from_pixels.add_scored(f"RapidOCR + {name}", examples, both, max(usage.peak_mb, ocr_usage.peak_mb))
        runs = 1 if peer == "table_transformer" else cold_runs  # it takes many seconds, and is not the one to beat
        cold.add_process(f"RapidOCR + {name}", runs, python, ROOT / "benchmarks" / "cold_peer.py", peer, smallest)

    print_table(f"Structure from given words, {len(examples)} tables", from_words.rows)
    print_table(f"Pixels to cells, {len(examples)} tables", from_pixels.rows)
    print_table(f"Cold start, one table of {min(map(len, given))} words", cold.rows)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--scans", action="store_true", help="Table Transformer's best settings for scans such as UNLV")
    parser.add_argument("--cold-runs", type=int, default=3)
    args = parser.parse_args()
    examples = load_examples(args.data, args.limit)
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        job = Job(WORDS, save_images(examples, Path(folder)), model=args.model, scans=args.scans)
        compare(examples, job, args.peers, args.cold_runs)


if __name__ == "__main__":
    main()
