"""Decoding frames into opinions, and weighing two of them."""

from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from tablegraph.ocr.decoding import decode
from tablegraph.ocr.opinions import combine, verdict

SURE = 0.8


@pytest.mark.parametrize("seed", range(5))
def test_decoding_sums_over_every_path(seed):
    probabilities, letters = np.random.default_rng(seed).dirichlet([3, 3, 3], 3), ["", "1", "."]
    wanted = defaultdict(float)
    for path in product(range(3), repeat=3):
        wanted["".join(letters[number] for number, _ in groupby(path))] += probabilities[range(3), path].prod()
    opinion = decode([[(number, letters[number], p) for number, p in enumerate(frame)] for frame in probabilities])
    assert len(opinion) > 5
    assert all(probability == pytest.approx(wanted[text], abs=0.01) for text, probability in opinion.items())


def test_the_kind_of_a_dash_is_no_doubt_but_a_space_in_a_number_is():
    assert verdict({"5-15": 0.4, "5–15": 0.3, "5 - 15": 0.2, "515": 0.1}) == ("5-15", pytest.approx(0.9))
    assert verdict({"611": 0.6, "61 1": 0.4}) == ("611", 0.6)


def test_agreement_settles_a_doubt():
    text, confidence = verdict(combine({"2.1": 0.7, "2,1": 0.3}, {"2.1": 0.99}))
    assert text == "2.1" and confidence > 0.95


def test_the_large_recogniser_cannot_remove_a_point_that_the_small_one_sees():
    assert verdict(combine({"2.1": 0.95, "2,1": 0.05}, {"21": 1.0}))[0] == "2.1"


def test_a_disagreement_that_nothing_settles_is_unsure():
    assert verdict(combine({"385": 0.85, "365": 0.15}, {"365": 0.99, "385": 0.01}))[1] < SURE


def test_what_is_raised_is_for_the_small_recogniser_to_say():
    assert verdict(combine({"310⁴": 0.8, "3104": 0.2}, {"3104": 1.0}))[0] == "310⁴"


def test_a_stray_ideograph_is_never_taken():
    assert verdict(combine({"t": 0.3, "+": 0.2}, {"十": 1.0}))[0] == "t"
