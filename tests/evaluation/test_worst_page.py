import re
from dataclasses import replace

import numpy as np
import pytest

from review_samples import result
from tablegraph.evaluation.scoring import Scoreboard
from tablegraph.evaluation.worst_page import worst_page
from tablegraph_data.table import Example


@pytest.mark.parametrize("with_cliques", [True, False])
def test_every_score_is_explained_and_spans_are_tagged(with_cliques):
    truth = result([["Rent", "1"], ["", "2"]])
    predicted = result([["Rent", "1"], ["", "3"]])
    predicted.cells[1].confidence = 0.1
    predicted.cells[0] = replace(predicted.cells[0], rowspan=2)
    predicted.cells[2] = predicted.cells.pop()
    predicted.words[-1].cell = 2
    scoreboard = Scoreboard(with_cliques=with_cliques)
    scoreboard.add(Example(np.full((300, 300), 255, np.uint8), truth), predicted)
    page = worst_page(scoreboard)
    meanings = dict(re.findall(r"<tr><th>(\w+)</th><td>[\d.,]+</td><td>(.+)</td>", page))
    assert meanings.keys() == {name for name, value in scoreboard.summary().items() if value is not None}
    assert page.count('data-span="2 rows"') == 1
