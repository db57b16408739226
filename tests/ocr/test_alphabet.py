"""The small recogniser's classes, and the scripts that its lookalikes are settled into."""

import hashlib

import pytest

from tablegraph.ocr.alphabet import BASES, CHARACTERS, IDEOGRAPH, MARKS, UNREADABLE, encode
from tablegraph.ocr.scripts import settle_scripts


def written(text):
    return "".join(CHARACTERS[base][mark] for base, mark in encode(text))


def test_every_character_comes_back_from_its_label():
    for characters in CHARACTERS[1:]:
        for character in characters.values():
            assert written(character) == character


def test_the_classes_of_feature_version_1_never_move():
    assert hashlib.sha256("|".join(BASES + MARKS).encode()).hexdigest()[:12] == "d7257c210982"


def test_other_scripts_become_one_stand_in_a_run():
    assert written("売上高 12") == f"{IDEOGRAPH} 12"
    assert written("שלום (3)") == f"{UNREADABLE} (3)"
    assert written("ﬁne…") == "fine..."
    assert encode("a\uf6ae") is None


@pytest.mark.parametrize(
    "lines",
    [
        [["Москва", "и", "ТВЕРЬ"], ["СОРТ"], ["ещё"], ["її"], ["12,5"]],
        [["Сервер", "Windows"], ["Товар"], ["IT-отдел"]],
        [["Αθήνα"], ["Πόλη", "και", "νομός"], ["ΚΑΤΑ"]],
        [["Total", "ΔT", "μg"], ["CO₂"], ["Hà", "Nội"], ["TEMA"]],
    ],
)
def test_lookalikes_go_back_to_their_scripts(lines):
    assert settle_scripts([list(map(written, line)) for line in lines]) == lines
