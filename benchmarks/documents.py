"""tablegraph beside pdfplumber, camelot, pymupdf4llm, img2table and Table Transformer, on whole documents.

    python benchmarks/documents.py --data DOCUMENTS [--pdfs LABELLED_PDFS]

DOCUMENTS holds PDFs and images, each with facts about one page (see facts.py). No system gets a hint. LABELLED_PDFS
holds NAME.pdf with its labels NAME.json; their pages that have a text layer are timed, with and without a table.

The first run installs the peers into .venv-peers, and fetches Table Transformer from Hugging Face. Each system has a
process of its own and one thread, and they take turns. A page's time is the CPU time from the file's path to cells with
their text; the median is shown, and its ratio to ours. An error counts as a wrong answer. Memory is the process's peak.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

import pypdfium2 as pdfium

from facts import Facts, load_facts
from measuring import print_machine, print_table
from peers.environment import peers_python
from tablegraph_data.labels import read_labels
from worker import Timed, Worker, take_turns

OURS = "tablegraph"
PEERS = {
    "pdfplumber": "peers.pdf_readers.Pdfplumber",
    "camelot": "peers.pdf_readers.Camelot",
    "pymupdf4llm": "peers.pdf_readers.Pymupdf4llm",
    "img2table": "peers.img2table.PageReader",
    "table_transformer": "peers.table_transformer.PageReader",
}
READ_IMAGES = (OURS, "img2table", "table_transformer")
FEWEST_CHARACTERS = 100  # in the text layer of a page that was not scanned

Page = tuple[Path, int]


def typeset_pages(folder: Path, most: int) -> dict[str, list[Page]]:
    """At most so many of each kind, spread evenly."""
    kinds: dict[bool, list[Page]] = {True: [], False: []}
    for path in sorted(folder.glob("*.pdf")):
        with_tables = {table.page for table in read_labels(path.with_suffix(".json"))}
        for number, page in enumerate(pdfium.PdfDocument(path), 1):
            if page.get_textpage().count_chars() >= FEWEST_CHARACTERS:
                kinds[number in with_tables].append((path, number))
    names = {True: "pages with a table", False: "pages with no table"}
    return {names[kind]: pages[:: -(-len(pages) // most)] for kind, pages in kinds.items() if pages}


def run(workers: dict[str, Worker], pages: Sequence[Page]) -> dict[str, list[Timed]]:
    results = take_turns(dict.fromkeys(workers.values(), pages))
    return {name: results[worker] for name, worker in workers.items()}


def timings(results: dict[str, list[Timed]]) -> dict[str, dict[str, object]]:
    medians = {name: median(seconds for _, seconds in own) for name, own in results.items()}
    return {
        name: {
            "CPU ms": f"{1000 * seconds:.0f}",
            "x ours": f"{seconds / medians[OURS]:.1f}",
            "errors": sum(found is None for found, _ in results[name]),
        }
        for name, seconds in medians.items()
    }


def judge(title: str, workers: dict[str, Worker], documents: list[Facts]) -> None:
    results, rows = run(workers, [(facts.document, facts.page) for facts in documents]), []
    for name, speed in timings(results).items():
        pairs = zip(documents, results[name], strict=True)
        right = fmean(found is not None and facts.hold_for(found) for facts, (found, _) in pairs)
        rows.append({"system": name, "right": f"{right:.2f}", **speed})
    print_table(f"{len(documents)} {title}", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a folder of documents with their facts")
    parser.add_argument("--pdfs", type=Path, help="a folder of labelled PDFs")
    parser.add_argument("--pages", type=int, default=48, help="the most pages of each kind to time")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    args = parser.parse_args()
    if not args.data and not args.pdfs:
        parser.error("give --data, --pdfs or both")
    print_machine()
    print("Starting the systems", file=sys.stderr)
    workers = {OURS: Worker("ours.PageReader")}
    workers |= {name: Worker(PEERS[name], python=peers_python()) for name in args.peers}
    documents = load_facts(args.data) if args.data else []
    if pdfs := [facts for facts in documents if facts.document.suffix.lower() == ".pdf"]:
        judge("PDFs", workers, pdfs)
    if images := [facts for facts in documents if facts not in pdfs]:
        judge("images", {name: worker for name, worker in workers.items() if name in READ_IMAGES}, images)
    for title, pages in typeset_pages(args.pdfs, args.pages).items() if args.pdfs else ():
        rows = [{"system": name, **speed} for name, speed in timings(run(workers, pages)).items()]
        print_table(f"{len(pages)} {title}", rows)
    print_table("Memory", [{"system": name, "peak MB": round(worker.finish())} for name, worker in workers.items()])


if __name__ == "__main__":
    main()
