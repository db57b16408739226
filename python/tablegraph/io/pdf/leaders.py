"""Finds the glyphs that only lead the eye: rows of dots, and rules typed as dashes."""

from __future__ import annotations

from itertools import repeat

import numpy as np

from tablegraph.io.pdf.glyphs import LETTER_GAP, OTHER_LINE, Glyphs, previous, runs
from tablegraph_data.geometry import Flags

SOLID_LEADER_GAP, LEADER_GAP, SPACED_LEADER_GAP = 0.05, 0.6, 1.5  # in ems
UNEVEN_PITCH = 0.2  # as a share of a leader's pitch
FEWEST_IN_LEADER, FEWEST_IN_RULE = 4, 8

_DOTS = {".": 1, "·": 1, "․": 1, "…": 3}
_RULES = dict.fromkeys("-_=", 1)


def are_leaders(glyphs: Glyphs) -> Flags:
    """Whether each is part of a dot leader or of a rule that was typed."""
    is_leader = np.zeros(len(glyphs), bool)
    texts = glyphs.texts.tolist()
    joined = "".join(texts)
    for counts, fewest in ((_DOTS, FEWEST_IN_LEADER), (_RULES, FEWEST_IN_RULE)):
        if not any(2 * sign in joined for sign in counts):
            continue
        weights = np.fromiter(map(counts.get, texts, repeat(0)), int, len(texts))
        is_alone = glyphs.follows_space & np.append(glyphs.follows_space[1:], True)
        widest = np.where(is_alone, SPACED_LEADER_GAP, LEADER_GAP) if counts is _DOTS else LETTER_GAP
        goes_on = (weights * previous(weights) > 0) & (glyphs.gaps < widest) & (np.abs(glyphs.drops) < OTHER_LINE)
        firsts, stops = runs(~goes_on)
        is_long = np.add.reduceat(weights, firsts) >= fewest
        is_apart = np.append(glyphs.gaps, np.inf) > SPACED_LEADER_GAP
        is_long &= ~(is_apart[firsts] & is_apart[stops] & (stops - firsts <= FEWEST_IN_LEADER))  # a cell of its own
        for first, stop in zip(firsts[is_long].tolist(), stops[is_long].tolist(), strict=True):
            # The full stop of "Inc. ......" and the point of "...... .5" touch their word and not the leader.
            is_solid = glyphs.gaps[stop - 2] < SOLID_LEADER_GAP < LETTER_GAP < glyphs.gaps[first + 1]
            keeps_first = is_solid and _touches(glyphs, first)
            pitches = np.diff(glyphs.spans[first:stop, 0])
            is_out_of_step = abs(pitches[-1] - pitches[len(pitches) // 2]) > UNEVEN_PITCH * abs(pitches[-1])
            keeps_last = is_out_of_step and _touches(glyphs, stop) and texts[stop].isdigit()
            is_leader[first + keeps_first : stop - keeps_last] = True
    return is_leader


def _touches(glyphs: Glyphs, index: int) -> bool:
    """Whether this glyph goes on with the word of the one before."""
    return (
        0 < index < len(glyphs) and glyphs.tokens[index] == glyphs.tokens[index - 1] and glyphs.gaps[index] < LETTER_GAP
    )
