"""From a recogniser's frames to the texts that they may spell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from operator import itemgetter

FAINTEST = 3e-4  # probability; anything less likely is not followed up
BEAM = 12
_NEVER_ZERO = 1e-30  # a long line of noise would underflow

Option = tuple[int, str, float]  # a class (0 is the blank), its character, and its probability in one frame
Opinion = dict[str, float]  # texts and their probabilities


def decode(frames: Iterable[list[Option]]) -> Opinion:
    """The likeliest texts, each summed over the ways in which CTC can lay it along the frames."""
    beam = {("", 0): 1.0}  # by text and last class
    settled = 0  # the class that every text ends in, if there is one
    for options in frames:
        if len(options) == 1 and options[0][0] == settled:
            continue
        settled = options[0][0] if len(options) == 1 else -1
        grown: dict[tuple[str, int], float] = {}
        for (text, last), so_far in beam.items():
            for number, character, probability in options:
                if so_far * probability > FAINTEST or not grown:
                    key = (text if number == last else text + character, number)
                    grown[key] = grown.get(key, 0) + so_far * probability
        beam = grown if len(grown) <= BEAM else dict(nlargest(BEAM, grown.items(), key=itemgetter(1)))
    opinion: Opinion = defaultdict(float)
    for (text, _), probability in beam.items():
        opinion[" ".join(text.split())] += max(probability, _NEVER_ZERO)
    return dict(opinion)


def likeliest(opinion: Opinion) -> str:
    return max(opinion, key=opinion.__getitem__)
