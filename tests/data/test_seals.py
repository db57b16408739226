"""A coloured seal over black print is taken out, and all other colour stays."""

import cv2
import numpy as np
import pytest

from tablegraph_data.images import read_image

RED, BLUE, BLACK = (220, 40, 50), (50, 70, 210), (0, 0, 0)
FONT = cv2.FONT_HERSHEY_SIMPLEX, 0.6
ABOVE_THE_PRINT, ON_THE_PRINT = (300, 80), (300, 300)


def paper():
    return np.full((450, 600, 3), 255, np.uint8)


def printed(last_colour=BLACK):
    page = paper()
    for row, col in np.ndindex(7, 5):
        colour = last_colour if col == 4 else BLACK
        cv2.putText(page, f"{1204 + 317 * row * col}", (30 + 110 * col, 210 + 32 * row), *FONT, colour, 2)
    return page


def overprinted(page, ink):
    return (page * (ink / 255)).astype(np.uint8)


def ring(centre, colour=RED):
    return cv2.circle(paper(), centre, 65, colour, 5)


def coloured_grid():
    grid = paper()
    grid[188:420:32, 20:571] = grid[188:413, 20:580:110] = BLUE
    return grid


def is_dark(grey):
    return grey < 150


@pytest.mark.parametrize("colour", [RED, BLUE])
def test_a_seal_goes_and_the_print_under_it_stays(colour):
    sealed, expected = overprinted(printed(), ring(ON_THE_PRINT, colour)), is_dark(read_image(printed()))
    kept, cleared = (is_dark(read_image(sealed, keep_seals=keep)) != expected for keep in (True, False))
    assert kept.sum() > 1000
    assert cleared.sum() < 0.05 * kept.sum()


@pytest.mark.parametrize(
    "page",
    [
        printed(last_colour=RED),
        overprinted(printed(), ring(ABOVE_THE_PRINT)),
        overprinted(printed(), coloured_grid()),
        overprinted(printed(), cv2.rectangle(paper(), (130, 220), (330, 320), (255, 220, 120), cv2.FILLED)),
    ],
    ids=["red figures", "a logo", "rules", "a fill"],
)
def test_other_colour_keeps_its_grey(page):
    assert np.abs(read_image(page).astype(int) - read_image(page, keep_seals=True)).max() <= 1
