"""Scores table finding and structure on whole PDFs, with no hints.

    python benchmarks/labelled_pdfs.py --data FOLDER [--scans]

FOLDER holds NAME.pdf and its labels NAME.json, with each table's page, box and cells. `--scans` reads the same pages
as 200 dpi JPEGs tilted by 2 degrees, so every word comes from OCR.
"""

from __future__ import annotations

import argparse
import io
import json
import sys
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np
import PIL.Image
import pypdfium2 as pdfium

from tablegraph import Extractor
from tablegraph.evaluation.canonical import canonicalise
from tablegraph.evaluation.metrics import neighbour_pairs
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import areas, map_boxes, shared_area
from tablegraph_data.labels import read_labels
from tablegraph_data.table import Table

SCAN_SCALE = 200 / 72
SCAN_TILT = 2  # degrees
JPEG_QUALITY = 75
LEAST_OVERLAP = 0.5  # intersection over union


@dataclass
class Score:
    true: int
    found: int
    matched: int
    adjacency_f1: float
    seconds: float


def scan(page: pdfium.PdfPage) -> tuple[bytes, View]:
    """The page as a tilted JPEG, and the view that maps points on the page to its pixels."""
    straight = View(page.render(SCAN_SCALE, grayscale=True).to_numpy().squeeze(), np.diag([SCAN_SCALE, SCAN_SCALE, 1]))
    tilted = straight.warped(np.vstack([cv2.getRotationMatrix2D((0, 0), SCAN_TILT, 1), [0, 0, 1]]))
    jpeg = io.BytesIO()
    PIL.Image.fromarray(tilted.image).save(jpeg, "JPEG", quality=JPEG_QUALITY)
    return jpeg.getvalue(), tilted


def read_as_scans(extractor: Extractor, path: Path, truth: list[Table]) -> tuple[list[Table], float]:
    """Moves the true boxes to where they lie in the scans."""
    found, seconds = [], 0.0
    for number, page in enumerate(pdfium.PdfDocument(path), 1):
        jpeg, view = scan(page)
        for table in truth:
            if table.page == number:
                table.box = tuple(map_boxes(np.array([table.box]), view.matrix)[0])
        start = time.process_time()
        found += [replace(table, page=number) for table in extractor.extract(jpeg)]
        seconds += time.process_time() - start
    return found, seconds


def overlap(first: Table, second: Table) -> float:
    boxes = np.array([first.box, second.box])
    shared = shared_area(*boxes) * (first.page == second.page)
    return float(shared / (areas(boxes).sum() - shared))


def pooled_relations(tables: list[Table]) -> Counter:
    """Missed and invented tables count too, as their relations find no partner on the page."""
    return Counter((table.page, pair) for table in tables for pair in neighbour_pairs(canonicalise(table)).elements())


def score_document(extractor: Extractor, path: Path, as_scans: bool) -> Score:
    truth = read_labels(path.with_suffix(".json"))
    if as_scans:
        found, seconds = read_as_scans(extractor, path, truth)
    else:
        start = time.process_time()
        found = [*extractor.extract(path)]
        seconds = time.process_time() - start
    # Tables on a page do not overlap, so none can share over half its union with two others.
    matched = sum(any(overlap(table, other) > LEAST_OVERLAP for other in found) for table in truth)
    true, predicted = pooled_relations(truth), pooled_relations(found)
    f1 = 2 * (true & predicted).total() / (true.total() + predicted.total()) if true or predicted else 1.0
    return Score(len(truth), len(found), matched, f1, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a folder of labelled PDFs")
    parser.add_argument("--scans", action="store_true", help="read the pages as tilted JPEGs")
    parser.add_argument("--model", type=Path, help="a run folder or its model.onnx; the default is the shipped model")
    args = parser.parse_args()
    paths = sorted(args.data.glob("*.pdf"))
    if not paths:
        parser.error(f"{args.data} holds no PDF")
    cv2.setNumThreads(1)
    extractor = Extractor(args.model)
    scores = []
    for path in paths:
        score = score_document(extractor, path, args.scans)
        scores.append(score)
        counts = f"{score.true} tables, {score.found} found, {score.matched} matched"
        print(f"{path.stem}: {counts}, adjacency F1 {score.adjacency_f1:.3f}", file=sys.stderr)
    true, found, matched = np.sum([(score.true, score.found, score.matched) for score in scores], axis=0).tolist()
    summary = {
        "documents": len(scores),
        "tables": true,
        "found": found,
        "matched": matched,
        "detection_f1": round(2 * matched / (true + found), 4),
        "adjacency_f1": round(fmean(score.adjacency_f1 for score in scores), 4),
        "cpu_seconds": round(sum(score.seconds for score in scores), 1),
    }
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
