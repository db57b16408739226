"""What the review page asks for: the inputs, their tables and pages, a new reading, saving, and a spreadsheet."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError
from werkzeug.exceptions import HTTPException

from tablegraph.review import label_file
from tablegraph.review.entries import Entry, for_browser, from_browser
from tablegraph.review.folder import Folder
from tablegraph.review.page import page_html
from tablegraph.review.pictures import Picture
from tablegraph.review.reader import ScanReader
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.formats import write_tables
from tablegraph_data.errors import InputError
from tablegraph_data.json_files import MAX_LABEL_BYTES
from tablegraph_data.table import Box

Body = TypeVar("Body", bound=BaseModel)
Answer = dict[str, Any]


class _Names(BaseModel):
    names: list[str]


class _Place(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    name: str
    page: PositiveInt = 1
    box: Box | None = None


class _Tables(BaseModel):
    name: str
    tables: list[Entry]
    revision: str = label_file.NO_FILE


def create_app(folder: Folder, reader: ScanReader, decimal: str | None = None) -> Flask:
    """`decimal` is the decimal mark for spreadsheets. The caller adds the `Guard`."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_LABEL_BYTES
    app.add_url_rule("/", "page", lambda: page_html("review"))
    api = _Api(folder, reader, decimal)
    for view in (api.inputs, api.summaries, api.open, api.picture, api.read, api.save, api.spreadsheet):
        app.post(f"/api/{view.__name__}")(view)
    for kind in (InputError, OSError, HTTPException):
        app.register_error_handler(kind, _refusal)
    return app


class _Api:
    """Each public method answers a POST to its name."""

    def __init__(self, folder: Folder, reader: ScanReader, decimal: str | None) -> None:
        self._folder, self._reader, self._decimal = folder, reader, decimal

    def inputs(self) -> Answer:
        self._folder.refresh()
        return {"folder": self._folder.root.name, "names": list(self._folder.inputs)}

    def summaries(self) -> list[Answer]:
        return [self._summary(name) for name in _body(_Names).names]

    def open(self) -> Answer:
        item = self._folder.find(_body(_Place).name)
        tables, revision = label_file.load(item)
        pages, scan_problem = 0, None
        try:
            pages = self._reader.page_count(item.scan) if item.scan else 0
        except InputError as error:  # its tables can still be corrected
            scan_problem = str(error)
        return {
            "tables": tables,
            "revision": revision,
            "pageCount": pages,
            "scanProblem": scan_problem,
            "label": item.label.relative_to(self._folder.root.parent).as_posix(),
            "copiesScan": item.scan != item.scan_beside_label,
        }

    def picture(self) -> Picture:
        place = _body(_Place)
        return self._reader.picture(self._scan(place), place.page)

    def read(self) -> list[Entry]:
        place = _body(_Place)
        return [for_browser(table) for table in self._reader.tables(self._scan(place), place.page, place.box)]

    def save(self) -> Answer:
        sent = _body(_Tables)
        revision, warnings = label_file.save(self._folder.find(sent.name), sent.tables, sent.revision)
        return {"revision": revision, "warnings": warnings}

    def spreadsheet(self) -> Response:
        sent, file = _body(_Tables), io.BytesIO()
        tables = [table for table in from_browser(sent.tables, sent.name).tables() if table.cells]
        scan = self._folder.find(sent.name).scan  # its running text may tell the decimal mark
        write_tables(
            DocumentTables(tables, decimal=self._decimal, source=scan, password=self._reader.password), "xlsx", file
        )
        return Response(file.getvalue(), mimetype="application/octet-stream")

    def _summary(self, name: str) -> Answer:
        try:
            return label_file.summarise(self._folder.find(name))
        except (InputError, OSError) as error:
            return {"note": str(error)}

    def _scan(self, place: _Place) -> Path:
        scan = self._folder.find(place.name).scan
        if scan is None:
            raise InputError(f"the scan of {place.name} is not in the folder. Name its folder with --inputs.")
        return scan


def _body(kind: type[Body]) -> Body:
    try:
        return kind.model_validate(request.get_json())
    except ValidationError:
        raise InputError("the request is not one that the review page makes. Reload the page.") from None


def _refusal(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        message, status = error.description or error.name, error.code or 500
    else:
        message, status = str(error), 409 if isinstance(error, label_file.ChangedMeanwhile) else 400
    return Response(message.encode(errors="replace"), status, mimetype="text/plain")
