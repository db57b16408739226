"""Keeps stray ideographs and accents out of text that has none elsewhere. The recogniser knows 18,000 characters."""

from __future__ import annotations

import unicodedata

from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.words import Reading

SIGN_LOOKALIKES = {"十": "+", "一": "—", "口": "□"}
LATIN_ODDS = 1000
PLAIN_LETTER_ODDS = 8


def prefer_common_script(words: list[Reading]) -> None:
    """Updates the words in place."""
    unusual = [word for word in words if not word.text.isascii()]
    has_ideographs = any(sum(map(_is_ideograph, word.text)) > 1 for word in unusual)
    has_accents = any(
        character.confidence > 0.95 and _without_accent(character.text) != character.text
        for word in unusual
        for character in word.characters
    )
    for word in unusual:
        if not has_ideographs:
            word.characters = [_western(character) for character in word.characters]
        if not has_accents:
            word.characters = [_unaccented(character) for character in word.characters]


def _is_ideograph(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W" and letter.isalpha()


def _without_accent(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


def _unaccented(character: Character) -> Character:
    plain = _without_accent(character.text)
    return character if plain == character.text else character.favouring(plain, PLAIN_LETTER_ODDS)


def _western(character: Character) -> Character:
    if unicodedata.east_asian_width(character.text) == "F":
        return character.as_text(unicodedata.normalize("NFKC", character.text))
    if character.text in SIGN_LOOKALIKES:
        return character.as_text(SIGN_LOOKALIKES[character.text])
    others = [text for text in character.candidates if not _is_ideograph(text)]
    if _is_ideograph(character.text) and others:
        return character.favouring(max(others, key=character.candidates.__getitem__), LATIN_ODDS)
    return character
