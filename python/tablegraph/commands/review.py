"""`tablegraph review`: serves the review page on loopback until it is interrupted."""

from __future__ import annotations

import argparse
import logging
import shlex
import socket
import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.options import BUILTIN_ENGINE, DECIMAL_MARKS, chosen_password
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph.review.folder import Folder

_PORTS = range(65_536)

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="scans and their results; corrections are saved here")
    add("--inputs", type=Path, metavar="DIR", help="the scans, if FOLDER has only their results")
    add("--decimal", choices=DECIMAL_MARKS, metavar=".|,", help="for a spreadsheet (default: as the document shows)")
    add("--port", type=int, default=0, metavar="N", help="default: any free one")
    add("--no-browser", action="store_true", help="only print the address")

    add = parser.add_argument_group("reading a box or an input, as in extract").add_argument
    add("--model", type=Path, action="append", metavar="PATH")
    add("--password", metavar="TEXT")
    add("--ocr-engine", type=str.lower, default=BUILTIN_ENGINE, metavar="NAME")
    add("--language", metavar="CODE")


def run(args: argparse.Namespace) -> int:
    if find_spec("flask") is None:
        raise InputError('review needs Flask. In the project\'s folder, run: pip install ".[review]"')
    if args.port not in _PORTS:
        raise UsageError(f"--port is {args.port}. Give a number up to {_PORTS[-1]}.")

    from werkzeug.serving import make_server

    from tablegraph.review.folder import Folder
    from tablegraph.review.guard import LOOPBACK, Guard
    from tablegraph.review.reader import ScanReader
    from tablegraph.review.server import create_app

    folder = Folder(args.folder, args.inputs)
    _warn_of_missing_scans(folder)
    reader = ScanReader(args.model, chosen_password(args.password), args.ocr_engine, args.language)
    app = create_app(folder, reader, args.decimal)
    guard = Guard(app)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # its line for each request would show the token
    try:
        listener = socket.create_server((LOOPBACK, args.port))
    except OSError:
        raise InputError(f"port {args.port} is in use or not allowed. Give another, or leave --port out.") from None
    with listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token="
        server = make_server(LOOPBACK, args.port, app, threaded=True, fd=listener.fileno())
        logger.info("Open this address in a browser. Ctrl-C stops the server.")
        print(address + guard.token, flush=True)
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address + guard.launch_token], daemon=True).start()
        server.serve_forever()
    return 0


def _warn_of_missing_scans(folder: Folder) -> None:
    """The record of an extraction knows where they are, but only the user may open another folder to the server."""
    from tablegraph.batch.record import Record

    alone = [item.label for item in folder.inputs.values() if item.scan is None]
    if not alone:
        return
    scan, depth = Record(alone[0].parent).input_of(alone[0].name), len(alone[0].relative_to(folder.root).parts)
    place = shlex.quote(str(scan.parents[depth - 1])) if scan and depth <= len(scan.parents) else "SCANS"
    remedy = f"To see their pages, start again with: --inputs {place}"
    logger.warning("%d of %d inputs are results whose scan is elsewhere. %s", len(alone), len(folder.inputs), remedy)
