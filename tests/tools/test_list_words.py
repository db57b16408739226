import gzip
import json

from list_words import FEWEST_TABLES_IF_SHORT, common_words


def test_a_word_must_be_in_several_tables_and_a_short_one_in_many(tmp_path):
    texts = ["Revenue EBITDA", "revenue, avg EBITDA", "Quokka quokka avg", *["Net"] * FEWEST_TABLES_IF_SHORT]
    lines = (json.dumps({"cells": [{"text": text}, {}]}) for text in texts)
    (tmp_path / "corpus.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    assert common_words([tmp_path / "corpus.jsonl.gz"]) == ["net", "revenue"]
