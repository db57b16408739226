import pytest

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import with_spans_filled
from tablegraph.writers.numbers import find_numbers, value_rows
from tablegraph_data.table import Cell, Table

ASIDES = {
    "percentages beside counts": "Sex|Patients|\nMen|120|(45.2)\nWomen|145|(54.8)",
    "with their sign": "Sex|Patients|Share\nMen|120|(45%)\nWomen|145|(55%)",
    "above a plain total": "Age|n|%\nYoung|10|(20.0)\nAdult|15|(30.0)\nOld|25|(50.0)\nAll|50|100.0",
    "under a per cent sign": "|n|(%)\nMen|120|(45.2)\nWomen|145|(54.8)",
    "a percentage of costs": "Ward|Beds|Cost (%)\nEast|12|(45.2)\nWest|14|(54.8)",
    "beside amounts of money": "Ward|Cost|\nEast|$120|(45.2)\nWest|$145|(54.8)",
    "errors of amounts of money": "Ward|Cost|SE\nEast|$120|($4)\nWest|$145|($5)",
    "errors that add up once by chance": "Group|A||B|\nOne|12|(4)|8|(3)\nTwo|15|(2)|9|(1)",
    "errors under estimates": "|Model\nAge|0.52\n|(0.04)\nSex|0.31\n|(0.02)",
    "errors under one estimate": "|A|B\nAge|0.52|0.31\n|(0.04)|(0.02)\nN|120|130",
    "errors with a label": "|A|B\nAge|0.52|0.31\nStd. error|(0.04)|(0.02)",
    "errors among minus signs": "|Model\nIncome|-0.52\nper head|(0.04)\nSex|0.31",
    "years of sources": "Study|Year\nFirst|(2019)\nSecond|(2021)",
}
NEGATIVES = {
    "among plain figures": "|2024\nSales|500\nRent|(120)\nWages|(200)\nFuel|(30)\nFees|(10)",
    "in each other row": "|2024|2023\nSales|50|40\nGoods|(20)|(10)\nGross|30|30\nRent|(5)|(4)",
    "a subtotal with no label": "|2024\nInterest paid|(50)\nInterest received|10\n|(40)",
    "with a currency": "|Gross|Written off\nPatents|$120|$(45)\nBrands|145|(54)",
    "a per cent sign outside": "|Sales|Change\nEast|120|(4)%\nWest|145|(5)%",
    "with negatives elsewhere": "|2024|2023\nEast|120|(45)\nWest|(14)|(54)",
    "in rows that add up": "|Brutto|Abzug|Netto\nOst|120,5|(45,5)|75,0\nWest|145,0|(54,0)|91,0",
    "under a heading of outgoings": "|Income|Expenses\nEast|120|(45)\nWest|145|(54)",
    "alone, with a label of outgoings": "|2024\nRent|(45)\nOther costs|(54)",
}


def table_of(text):
    grid = [line.split("|") for line in text.splitlines()]
    return Table([Cell(r, c, text=t, header=r == 0) for r, texts in enumerate(grid) for c, t in enumerate(texts)])


def bracketed_values(table):
    rows = value_rows(table, find_numbers(table, DocumentTables([table])))
    return [rows[cell.row][cell.col] for cell in table.cells if "(" in cell.text and not cell.header]


@pytest.mark.parametrize("text", ASIDES.values(), ids=ASIDES)
def test_an_aside_stays_text(text):
    assert {type(value) for value in bracketed_values(table_of(text))} == {str}


@pytest.mark.parametrize("text", NEGATIVES.values(), ids=NEGATIVES)
def test_brackets_in_accounts_are_a_minus(text):
    assert max(bracketed_values(table_of(text))) < 0


def test_filling_spans_makes_no_negatives():
    errors, shares = table_of(ASIDES["errors under estimates"]), table_of(ASIDES["beside amounts of money"])
    for label in errors.cells[2::4]:
        label.rowspan = 2
    del errors.cells[4::4], shares.cells[2]
    shares.cells[1].colspan = 2
    for table, texts in ((errors, ["(0.04)", "(0.02)"]), (shares, ["(45.2)", "(54.8)"])):
        assert bracketed_values(table) == bracketed_values(with_spans_filled(table)) == texts
