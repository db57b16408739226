import pytest

from tablegraph.structure.text import join_words, reading_order
from tablegraph_data.table import Word


def text_of(words):
    return join_words([words[index] for index in reading_order(words)])


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (["Net", "sales", "........"], "Net sales"),
        (["Net", "sales", ".", ".", ".", ".", "."], "Net sales"),
        (["Sales.........."], "Sales"),
        (["Acme", "Inc."], "Acme Inc."),
        (["..."], "..."),
        (["…"], "…"),
        (["Vitamin", "A.........."], "Vitamin A"),
        (["Class", "B", ".", ".", ".", ".", "."], "Class B"),
        (["310", "⁴"], "310⁴"),
        (["CO", "₂", "emitted"], "CO₂ emitted"),
        (["Net", "", "sales"], "Net sales"),
        (["..............."], ""),
        (["売上", "合計"], "売上合計"),
        (["苹果", "iPhone"], "苹果 iPhone"),
        (["매출", "합계"], "매출 합계"),
        (["עולם", "שלום"], "שלום עולם"),
        (["New", "York", "בעיר", "גר"], "גר בעיר New York"),
    ],
)
def test_one_line_from_left_to_right(printed, expected):
    words = [Word(text, (50 * place, 0, 50 * place + 40, 12)) for place, text in enumerate(printed)]
    assert text_of(words[::-1]) == expected


@pytest.mark.parametrize("upwards", [True, False])
def test_a_turned_head_is_read_along_its_lines(upwards):
    words = []
    for line, texts in enumerate([["Paper", "and", "card"], ["in", "tonnes"]]):
        start = 0
        for text in texts:
            end = start + 7 * len(text)
            box = (14 * line, 200 - end, 14 * line + 12, 200 - start)
            words.append(Word(text, box if upwards else (26 - box[2], start, 26 - box[0], end)))
            start = end + 4
    assert text_of(words[::-1]) == "Paper and card in tonnes"


def test_a_figure_set_close_to_cjk_text_gets_no_space():
    assert text_of([Word("2024", (0, 0, 30, 12)), Word("年", (31, 0, 43, 12))]) == "2024年"


def test_raised_figures_and_dashes_stay_on_their_line():
    words = [
        Word("next", (0, 15, 30, 27)),
        Word("2", (32, -3, 36, 3)),
        Word("-", (40, 6, 45, 7)),
        Word("area", (0, 3, 30, 10)),
        Word("high", (50, 0, 80, 13)),
    ]
    assert text_of(words) == "area 2 - high next"
