import numpy as np
import pytest

from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.pages.pieces import beside, blank, spread, stack

STEPS = (
    lambda dice, piece: piece.padded(*(dice.between(0, 9) for _ in range(4))),
    lambda dice, piece: piece.aligned(piece.width + dice.between(0, 30), dice.random()),
    lambda dice, piece: piece.turned(dice.chance(0.5)),
    lambda dice, piece: piece.trimmed(),
    lambda dice, piece: piece.framed(255),
    lambda dice, piece: stack(dice.sample((piece, blank(70, 11)), 2), dice.between(0, 5), dice.random()),
    lambda dice, piece: beside(dice.sample((piece, blank(11, 70)), 2), dice.between(0, 5), dice.random()),
    lambda dice, piece: spread((blank(5, 5), piece), piece.width + 40),
)


@pytest.mark.parametrize("seed", range(30))
def test_a_label_stays_on_its_ink(seed):
    dice, piece = Dice(seed), blank(30, 20, 0).tolerated()
    for step in dice.choices(STEPS, k=8):
        piece = step(dice, piece)
        assert piece.labels[0].boxes.tolist() == [list(piece.ink_box())]
    piece = piece.within(piece.width * 2 // 3)
    assert np.allclose(piece.labels[0].boxes, piece.ink_box(), atol=1)


@pytest.mark.parametrize(("shade", "ink"), [(220, 0), (40, 255)])
def test_ink_stands_out_from_any_paper(shade, ink):
    assert blank(1, 1, 0).padded(1, 0, 0, 0).filled(shade).image.tolist() == [[shade, ink]]
