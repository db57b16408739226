import csv
import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tablegraph.result import Table
from tablegraph.writers.formats import write_tables
from tablegraph_data.errors import InputError
from tablegraph_data.labels import read_labels
from tablegraph_data.result_files import is_untouched_result
from tablegraph_data.table import Cell, Word

SALES = Table(
    [
        Cell(0, 0, rowspan=2, text="Region", header=True),
        Cell(0, 1, colspan=2, text="Sales, €", header=True),
        Cell(1, 1, text="Q1", header=True),
        Cell(1, 2, text="Q2", header=True),
        Cell(2, 0, text="北", header=False),
        Cell(2, 1, text="-3.50", header=False),
        Cell(2, 2, text="007", header=False),
    ],
    [Word("Region", (1, 2, 30, 12), 0)],
    page=2,
)
AWKWARD_TEXT = st.text("<>&|\\*_`[]()!#~$;=\"', ab1é", max_size=12) | (
    st.sampled_from(["&amp;", "<b>x</b>", "[a](b)", "<r><t>x</t></r>", "_x000D_", "{=1}", "mailto:a"])
)
quick = settings(max_examples=60, deadline=None, derandomize=True)


def row_of(*texts):
    return Table([Cell(0, col, text=text) for col, text in enumerate(texts)])


def written(format, *tables):
    file = io.BytesIO()
    write_tables(iter(tables), len(tables), format, file)
    return file.getvalue()


def workbook(*tables):
    return openpyxl.load_workbook(io.BytesIO(written("xlsx", *tables)))


def csv_field(text):
    return next(csv.reader(io.StringIO(row_of(text).to_csv())))[0]


def test_csv_puts_a_span_in_its_first_slot():
    assert SALES.to_csv() == 'Region,"Sales, €",\n,Q1,Q2\n北,-3.50,007\n'


@pytest.mark.parametrize(
    "text",
    ["-3.5", "+2%", "(1,234)", "-", "--", "+/-", "-$1,200", "-.05**", "-1e-5", "-0.5 (-0.9, -0.1)", "-3 to -1", "a=b"],
)
def test_csv_keeps_figures_as_printed(text):
    assert csv_field(text) == text


@pytest.mark.parametrize(
    "text", ["=1+1", "=1", "+A1", "-1+1", "-1-1", "-2*3", "-$A$1", "@SUM(A1)", "-1,SUM(A1)", " =A1", "\t=A1", "＝A1"]
)
def test_csv_defuses_formulas(text):
    assert csv_field(text) == "'" + text


def test_csv_defuses_a_formula_that_a_semicolon_would_set_free():
    assert csv_field("a;=1+1") == "a;'=1+1"


@pytest.mark.parametrize("format", ["csv", "md", "html"])
def test_several_tables_are_marked_and_a_single_one_is_not(format):
    assert b"Table 1 (page 2)" in written(format, SALES, row_of("x"))
    assert b"Table 2 (page 1)" in written(format, SALES, row_of("x"))
    assert b"Table 1" not in written(format, SALES)


def test_html_has_spans_and_a_head():
    table = ElementTree.fromstring(SALES.to_html())
    assert [cell.attrib for cell in table.findall("thead/tr/th")] == [{"rowspan": "2"}, {"colspan": "2"}, {}, {}]
    assert [cell.text for cell in table.findall("tbody/tr/td")] == ["北", "-3.50", "007"]


def test_no_span_leaves_the_head_and_gaps_keep_their_place():
    table = Table([Cell(0, 0, rowspan=2, header=True), Cell(0, 1, text="a", header=True), Cell(1, 2, text="b")])
    rows = ElementTree.fromstring(table.to_html()).findall("tbody/tr")
    assert [[cell.text for cell in row] for row in rows] == [[None, "a", None], [None, "b"]]


@quick
@given(AWKWARD_TEXT)
def test_text_stays_text_in_html_and_markdown(text):
    table = row_of(" ".join(text.split()), "next")
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(table.to_markdown())
    for markup in (table.to_html(), rendered):
        cell, neighbour = ElementTree.fromstring(markup).find(".//tr")
        assert (cell.text or "", len(cell), neighbour.text) == (table.cells[0].text, 0, "next")


def test_xlsx_has_sheets_merges_and_bold_headers():
    sheet, other = workbook(SALES, row_of("x"))
    assert (sheet.title, other["A1"].value) == ("Table 1 (page 2)", "x")
    assert {str(area) for area in sheet.merged_cells.ranges} == {"A1:A2", "B1:C1"}
    assert (sheet["B1"].value, sheet["B1"].font.b, sheet["A3"].font.b) == ("Sales, €", True, False)
    assert (sheet["B3"].value, sheet["B3"].number_format) == (-3.5, "0.00")


def test_xlsx_makes_numbers_of_plain_numbers_only():
    numbers = {"12": 12, "0": 0, "−4.5": -4.5, "1,234": 1234, "1,234,567.8": 1234567.8, ".25": 0.25, "+3": 3}
    texts = ["007", "-", "1e5", "1,23,4", "1234567890123456", "+441234567", "-0.0", "nan", "٣", "5.", "(12)"]
    texts += ["=1+1", "{=1}", "mailto:a", "<r><t>x</t></r>"]
    assert next(workbook(row_of(*numbers, *texts)).active.values) == (*numbers.values(), *texts)
    assert all(cell.data_type == "s" for cell in workbook(row_of(*texts)).active[1])


def test_xlsx_does_not_misread_a_table_with_decimal_commas():
    assert next(workbook(row_of("12,5", "1.234", "1,234", "40")).active.values) == ("12,5", "1.234", "1,234", 40)


def test_xlsx_refuses_text_that_it_would_cut():
    with pytest.raises(InputError, match="Excel's limits"):
        written("xlsx", row_of("x" * 40_000))


def test_dataframe_is_headed_by_the_header_rows():
    frame = SALES.to_pandas()
    assert list(frame.columns) == [("Region", ""), ("Sales, €", "Q1"), ("Sales, €", "Q2")]
    assert frame.to_numpy().tolist() == [["北", "-3.50", "007"]]
    assert row_of("a", "=1").to_pandas().to_numpy().tolist() == [["a", "=1"]]


def test_nothing_to_write():
    assert json.loads(written("json"))["tables"] == []
    assert list(workbook().active.values) == []
    assert (Table().to_csv(), Table().to_markdown(), Table().to_pandas().shape) == ("", "", (0, 0))


def test_json_is_a_label_and_shows_any_edit(tmp_path):
    path, content = tmp_path / "scan.json", written("json", SALES, row_of("x"))
    path.write_bytes(content)
    assert [(table.page, table.cells) for table in read_labels(path)] == [(2, SALES.cells), (1, row_of("x").cells)]
    assert is_untouched_result(path)
    for edited in (content.replace(b"007", b"008"), content[:-2] + b', "note": 1}', content[:20], b""):
        path.write_bytes(edited)
        assert not is_untouched_result(path)
