"""Settles what each word says, from the small recogniser's opinion, the rest of the image, and a second opinion."""

from __future__ import annotations

import re
from collections.abc import Callable

from tablegraph.ocr.alphabet import IDEOGRAPH, UNREADABLE, is_ideograph
from tablegraph.ocr.context import in_english, leaning_to_english, weigh_formats, weigh_letters, weigh_numerals
from tablegraph.ocr.decoding import Opinion, likeliest
from tablegraph.ocr.lexicon import WORD, is_english
from tablegraph.ocr.opinions import combine, share_with
from tablegraph.ocr.phrases import Phrase
from tablegraph.ocr.words import LEGIBLE, Reading

# A word that is less sure gets a second opinion.
DOUBTFUL = 0.97
DOUBTFUL_IF_LISTED, DOUBTFUL_IF_UNLISTED = 0.9, 0.995  # in English text
FEWEST_IN_A_SCRIPT = 2  # words

_JUDGED = re.compile(r"[^\W_]|[$]")  # the large recogniser is no judge of other signs
_BEYOND_THE_LARGE = re.compile("[Ѐ-ӿơưƠƯḀ-ỿ]|[Ά-ώ]{2}")  # Cyrillic, Vietnamese, and Greek words


def settle(readings: list[Reading], read_large: Callable[[Phrase], Opinion]) -> None:
    """Revises the readings of one image in place."""
    weigh_letters(readings)
    weigh_numerals(readings)
    lean = leaning_to_english if (english := in_english(readings)) else dict
    has_ideographs, has_unread = (
        sum(is_mostly(reading, stand_in) for reading in readings) >= FEWEST_IN_A_SCRIPT
        for stand_in in (IDEOGRAPH, UNREADABLE)
    )
    for reading in readings:
        small = reading.opinion
        if (leaning := lean(small)) != small:
            reading.revise(leaning)
        may_be_ideographs = has_ideographs and (reading.confidence < DOUBTFUL or IDEOGRAPH in reading.text)
        if is_mostly(reading, IDEOGRAPH):
            reading.revise(read_large(reading.phrase))
        elif may_be_ideographs or _wants_second_opinion(reading, english):
            large = read_large(reading.phrase)
            if _takes_ideographs(reading, large, has_ideographs):
                reading.revise(large)
            else:
                reading.revise(lean(combine(small, large)))
        if has_unread and reading.confidence < LEGIBLE and (share_with(small, UNREADABLE) or reading.text.isalpha()):
            reading.revise({UNREADABLE: 1.0})
    weigh_formats(readings)


def is_mostly(reading: Reading, stand_in: str) -> bool:
    """Whether most of the texts that it may be have the stand-in for another script."""
    return 2 * share_with(reading.opinion, stand_in) > sum(reading.opinion.values())


def _wants_second_opinion(reading: Reading, english: bool) -> bool:
    doubtful = DOUBTFUL
    if english and WORD.search(reading.text):
        doubtful = DOUBTFUL_IF_LISTED if is_english(reading.text) else DOUBTFUL_IF_UNLISTED
    is_beyond = sum(chance for text, chance in reading.opinion.items() if _BEYOND_THE_LARGE.search(text)) > 0.2
    return reading.confidence < doubtful and not is_beyond and bool(_JUDGED.search(reading.text))


def _takes_ideographs(reading: Reading, large: Opinion, has_ideographs: bool) -> bool:
    """The large recogniser sees a lone ideograph in many a sign, so that counts only in Chinese or Japanese text."""
    text = likeliest(large)
    count = sum(map(is_ideograph, text))
    return count > 0 and large[text] > reading.confidence if has_ideographs else count > 1 and large[text] > DOUBTFUL
