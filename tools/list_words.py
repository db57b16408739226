"""Makes shipped/english.txt: the words that are in several tables of a corpus, such as the generator takes."""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

from tablegraph.ocr.lexicon import LEXICON_PATH

FEWEST_TABLES = 2
FEWEST_TABLES_IF_SHORT, SHORT = 12, 3  # letters; most short strings are some table's abbreviation


def common_words(files: list[Path]) -> list[str]:
    """Sorted and in lower case. Words in capitals, which are mostly abbreviations, do not count."""
    tables: Counter[str] = Counter()
    for file in files:
        with gzip.open(file) as lines:
            for line in lines:
                text = " ".join(cell.get("text", "") for cell in json.loads(line)["cells"])
                tables.update({word.lower() for word in re.findall(r"\b[A-Za-z][a-z]+\b", text)})
    return sorted(
        word
        for word, count in tables.items()
        if count >= (FEWEST_TABLES if len(word) > SHORT else FEWEST_TABLES_IF_SHORT)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help=".jsonl.gz files with one table a line")
    LEXICON_PATH.write_text("\n".join(common_words(parser.parse_args().files)) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
