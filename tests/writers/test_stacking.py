import csv
import io
import json
import resource

import openpyxl
import psutil
import pyarrow.parquet as pq
import pytest

from tablegraph.writers import xlsx
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.formats import write_stacked
from tablegraph_data.table import Cell, Table


def table_of(*rows, header_rows=1, page=1):
    grid = [row.split("|") for row in rows]
    cells = [Cell(r, c, text=t, header=r < header_rows) for r, texts in enumerate(grid) for c, t in enumerate(texts)]
    return Table(cells, page=page)


def stacked(format, *documents):
    file = io.BytesIO()
    write_stacked(iter(documents), format, file)
    return io.BytesIO(file.getvalue())


def records(*tables):
    return [json.loads(line) for line in stacked("jsonl", DocumentTables(tables, "a.pdf"))]


INVOICES = (
    DocumentTables([table_of("Item|Price", "Bolt|1.50", "=A1|2"), table_of("Tax|Code", "20%|007", page=2)], "a.pdf"),
    DocumentTables([], "blank.png"),
    DocumentTables([table_of("ITEM|Price:", "Nut|3,25", "Washer|–")], "b.png"),
)


def test_csv_has_one_header_for_all_columns():
    assert list(csv.reader(io.TextIOWrapper(stacked("csv", *INVOICES), "utf-8"))) == [
        ["file", "page", "table", "Item", "Price", "Tax", "Code"],
        ["a.pdf", "1", "1", "Bolt", "1.50", "", ""],
        ["a.pdf", "1", "1", "'=A1", "2", "", ""],
        ["a.pdf", "2", "2", "", "", "20%", "007"],
        ["b.png", "1", "1", "Nut", "3,25", "", ""],
        ["b.png", "1", "1", "Washer", "–", "", ""],
    ]


def test_xlsx_has_a_sheet_for_each_header():
    items, taxes = openpyxl.load_workbook(stacked("xlsx", *INVOICES))
    assert (items.title, [cell.value for cell in items["E"]]) == ("Item, Price", ["Price", 1.5, 2, 3.25, "–"])
    assert (items["D3"].value, items["D3"].data_type) == ("=A1", "s")
    assert list(taxes.values) == [("file", "page", "table", "Tax", "Code"), ("a.pdf", 2, 2, 0.2, "007")]


def test_parquet_types_each_column_by_all_that_it_holds():
    columns = pq.read_table(stacked("parquet", *INVOICES)).to_pydict()
    assert (columns["Price"], columns["Code"][2], columns["page"][2]) == ([1.5, 2, None, 3.25, None], "007", 2)
    marked = DocumentTables([table_of("Item|Price", "Pin|310⁴")], "c.png")
    assert pq.read_table(stacked("parquet", *INVOICES, marked))["Price"].to_pylist()[::5] == ["1.50", "310⁴"]


def test_no_column_is_lost_to_its_name():
    (row,) = records(table_of("Page||Sum|sum", "a|b|c|d"))
    assert list(row.items())[3:] == [("Page (2)", "a"), ("column 2", "b"), ("Sum", "c"), ("sum (2)", "d")]


def test_no_row_is_lost_to_a_missing_or_a_mistaken_header():
    tables = table_of("A|B", "1|2"), table_of("A|B", "3|4", header_rows=0), table_of("5|6", header_rows=0)
    assert [list(row.items())[3] for row in records(*tables, table_of("7|8"))] == [
        ("A", "1"),
        ("A", "3"),
        ("column 1", "5"),
        ("column 1", "7"),
    ]


def test_the_rows_of_a_joined_table_say_their_own_pages():
    table = table_of("A", "1", "2", page=3)
    table.cells[2].page = 4
    assert [row["page"] for row in records(table)] == [3, 4]


def test_a_full_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    book = openpyxl.load_workbook(stacked("xlsx", DocumentTables([table_of("A", *"12345")])))
    assert [[cell.value for cell in sheet["D"]] for sheet in book] == [["A", 1, 2], ["A", 3, 4], ["A", 5]]


def test_many_headers_need_few_open_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 100, limits[1]))
    try:
        book = stacked("xlsx", DocumentTables([table_of(f"Header {number}", "1") for number in range(250)]))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(openpyxl.load_workbook(book, read_only=True).sheetnames) == 250


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "parquet"])
def test_the_same_tables_give_the_same_bytes_even_if_there_are_none(format):
    for documents in (INVOICES, ()):
        assert stacked(format, *documents).read() == stacked(format, *documents).read()
