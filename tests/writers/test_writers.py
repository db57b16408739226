import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tablegraph.result import Table, load
from tablegraph.writers.formats import write_tables
from tablegraph_data.errors import InputError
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
CAPTIONED = replace(SALES, caption="Table 7: Sales <net>", notes="* Estimated.\n1. Source: ours")
AWKWARD_TEXT = st.text("<>&|\\*_`[]()!#~$;=\"', ab1é", max_size=12) | (
    st.sampled_from(["&amp;", "<b>x</b>", "[a](b)", "<r><t>x</t></r>", "_x000D_", "{=1}", "mailto:a"])
)
quick = settings(max_examples=60)


def row_of(*texts):
    return Table([Cell(0, col, text=text) for col, text in enumerate(texts)])


def written(format, *tables):
    file = io.BytesIO()
    write_tables(tables, format, file)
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


@pytest.mark.parametrize(
    ("format", "mark"), [("csv", b"# Table 1 (page 2)"), ("md", b"## Page 2"), ("html", b"Page 2")]
)
def test_several_tables_are_marked_and_a_single_one_is_not(format, mark):
    assert mark in written(format, SALES, row_of("x"))
    assert mark not in written(format, SALES)


def test_markdown_has_the_tables_own_caption_one_header_and_the_notes():
    assert written("md", row_of("x"), replace(CAPTIONED, page=1)).decode() == (
        "## Page 1\n\n| x |\n| --- |\n\n## Page 1 (2)\n\nTable 7: Sales &lt;net>\n\n"
        "| Region | Sales, € Q1 | Sales, € Q2 |\n| --- | --- | --- |\n| 北 | -3.50 | 007 |\n\n"
        "\\* Estimated.\n\n1\\. Source: ours\n"
    )


def test_html_and_a_notebook_show_the_caption_and_notes():
    table, *notes = ElementTree.fromstring(f"<div>{CAPTIONED._repr_html_()}</div>")
    assert table.findtext("caption") == CAPTIONED.caption
    assert [note.text for note in notes] == CAPTIONED.notes.splitlines()


def test_xlsx_names_a_sheet_by_its_caption_and_keeps_the_table_at_the_top():
    long = replace(CAPTIONED, caption="'Results [a/b] " + "x" * 40)
    sheet, *others = workbook(CAPTIONED, CAPTIONED, long, long)
    assert [cell.value for cell in sheet["A"]][2:] == ["北", None, CAPTIONED.caption, *CAPTIONED.notes.splitlines()]
    assert [sheet.title, others[0].title] == ["Table 7 Sales <net>", "Table 7 Sales <net> (2)"]
    assert others[2].title == "Results a b xxxxxxxxxxxxxxx (2)"


def test_xlsx_marks_unsure_cells_and_undecided_figures():
    cells = [Cell(0, 0, text="15", confidence=0.9), Cell(0, 1, text="16", confidence=0.5), Cell(0, 2, text="1,659")]
    sure, unsure, undecided = workbook(Table(cells)).active[1]
    assert (sure.comment, sure.fill.fill_type) == (None, None)
    assert (unsure.value, unsure.fill.fill_type) == (16, "solid") and "0.50" in unsure.comment.text
    assert (undecided.value, undecided.fill.fill_type) == ("1,659", "solid") and "--decimal" in undecided.comment.text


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


@quick
@given(AWKWARD_TEXT | st.sampled_from(["1. a", "2) b", "- c", "# d", "> e", "===", "+ f", "3.5 g"]))
def test_a_note_stays_text_in_markdown(text):
    rendered = MarkdownIt().enable("table").render(replace(row_of("x"), notes=text).to_markdown())
    _, *notes = ElementTree.fromstring(f"<div>{rendered}</div>")
    assert [(note.tag, note.text) for note in notes] == [("p", " ".join(text.split()))] * bool(text.strip())


def test_xlsx_has_sheets_merges_and_bold_headers():
    sheet, other = workbook(SALES, row_of("x"))
    assert (sheet.title, other["A1"].value) == ("Page 2", "x")
    assert {str(area) for area in sheet.merged_cells.ranges} == {"A1:A2", "B1:C1"}
    assert (sheet["B1"].value, sheet["B1"].font.b, sheet["A3"].font.b) == ("Sales, €", True, False)
    assert (sheet["B3"].value, sheet["B3"].number_format) == (-3.5, "0.00")


def test_xlsx_keeps_text_as_text():
    texts = ["007", "-", "=1+1", "{=1}", "mailto:a", "<r><t>x</t></r>"]
    assert [(cell.value, cell.data_type) for cell in workbook(row_of(*texts)).active[1]] == [(t, "s") for t in texts]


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
    assert [(table.page, table.cells) for table in load(path)] == [(2, SALES.cells), (1, row_of("x").cells)]
    assert is_untouched_result(path)
    for edited in (content.replace(b"007", b"008"), content[:-2] + b', "note": 1}', content[:20], b""):
        path.write_bytes(edited)
        assert not is_untouched_result(path)
