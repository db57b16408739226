"""Time, memory and correctness on regular tall and wide tables of 20 to 5,000 words.

Each table is read from its given words, in a process of its own on one thread. The time is the median CPU time of
`Extractor.extract` after one call to warm up. Memory is the process's peak, with the libraries and the image.
"""

from __future__ import annotations

import argparse
from statistics import median

from measuring import print_machine, print_table
from samples import regular_table
from tablegraph.evaluation.metrics import adjacency_f1, exact_match
from tablegraph.evaluation.words import given_words
from worker import Worker, take_turns

SHAPES = {  # rows and columns, tall and wide
    20: ((6, 3), (3, 6)),
    100: ((20, 5), (5, 20)),
    1000: ((112, 8), (20, 50)),
    5000: ((385, 12), (40, 125)),
}


def measure(rows: int, columns: int, word_count: int, repeats: int, model: str | None) -> dict[str, object]:
    example = regular_table(rows, columns, word_count)
    words = given_words(example.table)
    worker = Worker("ours.CropReader", model)
    (results,) = take_turns({worker: [(example.image, words)] * repeats}).values()
    predicted, seconds = results[0].result, median(result.seconds for result in results)
    return {
        "words": len(words),
        "rows x columns": example.origin,
        "CPU ms": f"{1000 * seconds:.1f}",
        "ms a word": f"{1000 * seconds / len(words):.2f}",
        "peak MB": round(worker.finish()),
        "adjacency_f1": f"{adjacency_f1(example.table, predicted):.4f}",
        "exact": "yes" if exact_match(example.table, predicted) else "no",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", choices=SHAPES, default=list(SHAPES), help="the sizes to run")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--model", help="a run folder or its model.onnx (default: the shipped model)")
    args = parser.parse_args()
    print_machine()
    rows = [measure(*shape, words, args.repeats, args.model) for words in args.words for shape in SHAPES[words]]
    print_table("Large tables", rows)


if __name__ == "__main__":
    main()
