"""A result that a person corrected by editing its cells, and nothing else, must train as corrected."""

import random

import pytest

from labelled_samples import grid, structure, write_labelled
from tablegraph.cli import main
from tablegraph_data.errors import InputError
from tablegraph_data.sources import open_source


def corrected(tmp_path, rows, edit):
    """Each word with its (row, col), after `edit(cells, words)` on a result."""
    example = grid(*rows)
    for cell in example.table.cells:
        cell.confidence = 0.4
    label = write_labelled(tmp_path, "scan", example, lambda table: edit(table["cells"], table["words"]))
    return [(text, place and place[:2]) for text, place in structure(open_source(label)[0].table)]


def test_merging_two_cells_shifts_no_later_word(tmp_path):
    def edit(cells, words):
        cells[0].update(colspan=2, text="Net sales")
        del cells[1]

    found = corrected(tmp_path, [["Net", "sa1es"], ["0", "0"], ["0", ""]], edit)
    assert found == [("Net", (0, 0)), ("sa1es", (0, 0)), ("0", (1, 0)), ("0", (1, 1)), ("0", (2, 0))]


def test_a_figure_can_move_into_the_place_of_its_anagram(tmp_path):
    def edit(cells, words):
        cells[0]["text"], cells[1]["text"], cells[2]["text"] = "", "12", "21"

    assert corrected(tmp_path, [["12", "21", ""], ["a", "b", "c"]], edit)[:2] == [("12", (0, 1)), ("21", (0, 2))]


def test_check_lists_each_moved_word_and_takes_that_for_no_problem(tmp_path, capsys):
    def edit(cells, words):
        cells[0]["text"], cells[1]["text"], cells[2]["text"] = "Net", "$ 12", ""

    corrected(tmp_path, [["Net $", "12"], ["speck", "3"]], edit)
    assert main(["check", str(tmp_path)]) == 0
    assert [line.split("json: ")[1] for line in capsys.readouterr().out.splitlines() if line.startswith("moved")] == [
        "words[1] '$': from row 0, col 0 to row 0, col 1.",
        "words[3] 'speck': from row 1, col 0 to no cell.",
    ]


def test_a_merge_that_leaves_the_emptied_cell_underneath(tmp_path):
    def edit(cells, words):
        cells[0].update(rowspan=2, text="Net sales")
        cells[2].update(text="")

    found = corrected(tmp_path, [["Net", "1"], ["sales", "2"]], edit)
    assert found == [("Net", (0, 0)), ("1", (0, 1)), ("sales", (0, 0)), ("2", (1, 1))]


def test_splitting_a_column_into_new_cells_without_boxes(tmp_path):
    def edit(cells, words):
        cells[0]["text"], cells[1]["text"] = "$ 12", "$ 5"
        cells.insert(1, {"row": 0, "col": 1, "text": "$ 1"})
        cells.append({"row": 1, "col": 1, "text": "$ 1"})

    found = corrected(tmp_path, [["$ 12 $ 1"], ["$ 5 $ 1"]], edit)
    assert [place for _, place in found] == [(row, col) for row in (0, 1) for col in (0, 0, 1, 1)]


def test_rows_joined_from_later_pages_are_left_out_but_a_typed_row_is_not(tmp_path):
    example = grid(["Name", "Units"], ["North", "12"])
    for cell in example.table.cells:
        cell.confidence = 0.9
    later = [{"row": 3, "col": col, "text": "7", "confidence": 0.9} for col in (0, 1)]
    typed = {"row": 2, "col": 0, "text": "Missed"}
    label = write_labelled(tmp_path, "scan", example, lambda table: table["cells"].extend([typed, *later]))
    loaded = open_source(label).load(0)
    assert [cell.text for cell in loaded.example.table.cells] == ["Name", "Units", "North", "12", "Missed"]
    assert "later pages" in str(*loaded.repairs)


def test_moved_text_takes_its_word_along(tmp_path):
    def edit(cells, words):
        for row in (0, 2):
            cells[row]["text"], cells[row + 1]["text"] = "10", "$20"

    found = corrected(tmp_path, [["10 $", "20"], ["10 $", "20"]], edit)
    assert [place for _, place in found] == [(row, col) for row in (0, 1) for col in (0, 1, 1)]


def test_a_row_of_values_shifted_by_one_column(tmp_path):
    def edit(cells, words):
        for cell, text in zip(cells, ["", "2.5", "2.7", "3.1"], strict=True):
            cell["text"] = text

    assert [place for _, place in corrected(tmp_path, [["2.5", "2.7", "3.1", ""]], edit)] == [(0, 1), (0, 2), (0, 3)]


def test_retyped_text_moves_nothing_and_deleted_text_leaves_its_cell(tmp_path):
    def edit(cells, words):
        for cell, text in zip(cells, ["Sales", "$ 10", "", "7"], strict=True):
            cell["text"] = text

    found = corrected(tmp_path, [["5ales", "S l0"], ["~", "7"]], edit)
    assert found == [("5ales", (0, 0)), ("S", (0, 1)), ("l0", (0, 1)), ("~", None), ("7", (1, 1))]


@pytest.mark.parametrize("texts", [["8", "0", "5", "x"], ["", "", "5", "0"], ["8", "", "5", "0"]])
def test_a_misread_word_does_not_move_to_a_cell_that_was_given_its_text(tmp_path, texts):
    def edit(cells, words):
        for cell, text in zip(cells, texts, strict=True):
            cell["text"] = text

    found = corrected(tmp_path, [["0"], [""], ["5"], ["x"]], edit)
    assert found[0] == ("0", (0, 0) if texts[0] else None)


def test_a_deleted_caption_row_leaves_its_words_in_no_cell(tmp_path):
    def edit(cells, words):
        del cells[:2]
        for cell in cells:
            cell["row"] -= 1

    found = corrected(tmp_path, [["Table", "1"], ["a", "1"], ["b", "2"]], edit)
    assert [place for _, place in found] == [None, None, (0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize(("cell", "place"), [(1, (0, 1)), (3, (1, 1))])
def test_a_word_that_the_person_relinked_stays_there(tmp_path, cell, place):
    found = corrected(tmp_path, [["10 $", "20"], ["a", "b"]], lambda cells, words: words[1].update(cell=cell))
    assert found[1] == ("$", place)


@pytest.mark.parametrize("seed", range(40))
def test_random_merges_among_repeated_values(tmp_path, seed):
    chance = random.Random(seed)
    rows = [[chance.choice(["", "0", "0", "-", "10", "$ 1", "a b"]) for _ in range(4)] for _ in range(5)]
    merged = {(row, chance.randrange(3)) for row in chance.sample(range(5), 2)}

    def edit(cells, words):
        for row, col in sorted(merged, reverse=True):
            cells[4 * row + col].update(colspan=2, text=" ".join(rows[row][col : col + 2]).strip())
            del cells[4 * row + col + 1]

    places = [(row, col) for row in range(5) for col in range(4) for _ in rows[row][col].split()]
    expected = [(row, col - ((row, col - 1) in merged)) for row, col in places]
    assert [place for _, place in corrected(tmp_path, rows, edit)] == expected


def test_shifted_links_are_refused_where_no_box_can_mend_them(tmp_path):
    def edit(table):
        table["cells"].insert(0, {"row": 2, "col": 0, "text": "new"})
        for cell in table["cells"]:
            cell.pop("box", None)

    with pytest.raises(InputError, match="without the words' `cell`"):
        open_source(write_labelled(tmp_path, "scan", grid(["a", "b"], ["c", "d"]), edit))[0]
