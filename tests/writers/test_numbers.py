import io
from decimal import Decimal

import openpyxl
import pyarrow.parquet as pq
import pytest
from babel.numbers import format_currency, format_decimal, get_decimal_symbol
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from tablegraph.result import finished_tables
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.figures import read_figure
from tablegraph.writers.formats import write_tables
from tablegraph.writers.numbers import find_numbers, value_rows
from tablegraph_data.table import Cell, Table

LOCALES = ["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "sv_SE", "pt_BR", "nl_NL"]


def table_of(*rows, **members):
    """Each row is its texts between bars, after a label. The first is the header."""
    grid = [["Item", *"ABCDEFG"[: rows[0].count("|") + 1]], *(["Label", *row.split("|")] for row in rows)]
    cells = [Cell(r, c, text=text, header=r == 0) for r, texts in enumerate(grid) for c, text in enumerate(texts)]
    return Table(cells, **members)


def values(table, *others, **members):
    rows = value_rows(table, find_numbers(table, DocumentTables([table, *others], **members)))
    return [value for row in rows[1:] for value in row[1:]]


@pytest.mark.parametrize(
    ("text", "mark", "value", "look"),
    [
        ("0", ".", "0", "0"),
        ("−4.50", ".", "-4.5", '0.00;"−"0.00'),
        ("-4.50", ".", "-4.5", "0.00"),
        (".25", ".", "0.25", "#.00"),
        ("+3", ".", "3", "+0;-0"),
        ("(1,234)", ".", "-1234", "#,##0;(#,##0)"),
        ("$ (1,234.50)", ".", "-1234.5", '"$" #,##0.00;"$" (#,##0.00)'),
        ("1.234,56-", ",", "-1234.56", "#,##0.00;#,##0.00-"),
        ("12,5 %", ",", "0.125", "0.0 %"),
        ("(3.1)%", ".", "-0.031", "0.0%;(0.0)%"),
        ("1\u202f234,50 €", ",", "1234.5", '#\\ ##0.00 "€"'),
        ("CHF 1'234.–", ".", "1234", '"CHF" #\\\'##0".–"'),
        ("Rs.12,34,567.00", ".", "1234567", '"Rs."##\\,##\\,##0.00'),
        ("US$5", ",", "5", '"US$"0'),
    ],
)
def test_a_figure_becomes_a_number_that_keeps_its_look(text, mark, value, look):
    number = read_figure(text).readings[mark]
    assert (number.value, number.format) == (Decimal(value), look)


@pytest.mark.parametrize(
    "text",
    ["007", "310⁴", "12*", "1.5a", "<5", "1e5", "1,23,4", "12 34", "1.234 567", "1234567890123456", "+44 123 456 789"]
    + [
        "192.168.100.200",
        "31.12.2024",
        "2024-01",
        "10-20",
        "5.",
        "٣",
        "nan",
        "-",
        "(12",
        "-(12)",
        "--5",
        "50¢",
        "PEN12",
        "TOP 10",
        "PHP 7",
    ]
    + ["$5%", "12 kg", "100 CR", "#5", "No. 5", "1/2", "12:30", "½"],
)
def test_codes_and_marked_figures_stay_text(text):
    assert read_figure(text) is None


@settings(max_examples=300)
@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=6), st.integers(0, 3), st.sampled_from(LOCALES))
def test_a_column_is_right_or_text_and_all_right_once_the_mark_is_given(units, places, locale):
    amounts = [Decimal(unit).scaleb(-places) for unit in units]
    pattern = ("#,##,##0" if locale == "en_IN" else "#,##0") + ("." + "0" * places if places else "")
    texts = [format_decimal(amount, pattern, locale) for amount in amounts]
    for text, amount, value in zip(texts, amounts, values(table_of(*texts)), strict=True):
        assert value in (text, float(amount))
    assert values(table_of(*texts), decimal=get_decimal_symbol(locale)) == [*map(float, amounts)]


@pytest.mark.parametrize("locale", LOCALES)
def test_amounts_of_money_need_no_help(locale):
    texts = [format_currency(amount, "EUR", locale=locale) for amount in (1234567.5, -1234.25)]
    assert values(table_of(*texts)) == [1234567.5, -1234.25]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["1,659", "1,789"], ["1,659", "1,789"]),
        (["1,659|40", "1,789|120"], ["1,659", 40, "1,789", 120]),
        (["1,659|1,679", "120|340"], ["1,659", "1,679", 120, 340]),
        (["12.500|3,5"], [12500, 3.5]),
        (["1,659", "0,999"], [1.659, 0.999]),
        (["1,659", "1,234,567"], [1659, 1234567]),
        (["$1,659", "2,000"], [1659, 2000]),
        (["$1.659", "R$1,659"], ["$1.659", "R$1,659"]),
        (["1.234|870", "12.500|1.020"], [1234, 870, 12500, 1020]),
        (["87", "1.234", "1.321"], [87, 1234, 1321]),
        (["1.234|1,5|2.5"], ["1.234", 1.5, 2.5]),
        (["1.234|05.03", "2.345|15.03"], ["1.234", "05.03", "2.345", 15.03]),
        (["1,234|1.5", "12,34|2.5", "5|3.5", "6|4.5"], ["1,234", 1.5, "12,34", 2.5, 5, 3.5, 6, 4.5]),
        (["1,399", "1,253", "1,13"], ["1,399", "1,253", 1.13]),
        (["02134", "90210"], ["02134", "90210"]),
        (["0.5", "–", "", "n/a"], [0.5, None, None, "n/a"]),
    ],
)
def test_the_evidence_in_a_table(rows, expected):
    assert values(table_of(*rows)) == expected


def test_item_numbers_and_unsure_cells_tell_nothing():
    table = table_of("12.500|1.5")
    table.cells[3].text, table.cells[5].confidence = "1.1", 0.6
    assert values(table) == ["12.500", 1.5]


def test_the_notes_the_other_tables_and_the_running_text_tell():
    pdf = io.BytesIO()
    canvas = Canvas(pdf)
    canvas.drawString(50, 700, "Laut Abschnitt 3.1 stieg der Umsatz am 31.12.2024 um 4,5 %.")
    canvas.save()
    assert values(table_of("12.500", notes="Rabatt: 2,5 %")) == [12500]
    assert values(table_of("12.500"), table_of("7,25")) == [12500]
    assert values(table_of("12.500"), source=pdf.getvalue()) == [12500]
    assert values(table_of("12.500"), table_of("7,25"), table_of("7.25")) == ["12.500"]
    assert values(table_of("12.500", "0.5", "0.7"), table_of("7,25", "1,5", "2,5")) == [12.5, 0.5, 0.7]


def test_xlsx_parquet_and_pandas_agree():
    document, expected = DocumentTables([table_of("1.234,50 €", "(12.500)", "–", "10 %")]), [1234.5, -12500, None, 0.1]
    xlsx, parquet = io.BytesIO(), io.BytesIO()
    write_tables(document, "xlsx", xlsx)
    write_tables(document, "parquet", parquet)
    assert [cell.value for cell in openpyxl.load_workbook(xlsx).active["B"]] == ["A", 1234.5, -12500, "–", 0.1]
    assert pq.read_table(parquet)["A"].to_pylist() == expected
    column = finished_tables(document, False)[0].to_pandas(numbers=True)["A"]
    assert column.dtype == "float64" and column.sum() == pytest.approx(-11265.4)


def test_pandas_warns_where_nothing_tells():
    (table,) = finished_tables(DocumentTables([table_of("1,659", "2,000")]), False)
    with pytest.warns(UserWarning, match="2 figures such as '1,659' stay text"):
        assert table.to_pandas(numbers=True)["A"].tolist() == ["1,659", "2,000"]
    assert table.to_pandas(numbers=True, decimal=".")["A"].dtype == "int64"
    assert table.to_pandas(numbers=True, decimal=",")["A"].tolist() == [1.659, 2]
