"""Keeps out other users of the machine, and other pages in the same browser."""

from __future__ import annotations

import secrets

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

LOOPBACK = "127.0.0.1"
_HOSTS = (LOOPBACK, "localhost")  # on any port, so that an SSH tunnel works
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    """Every request needs the token. No cookie holds it, as a cookie would also go to every other local server."""

    def __init__(self, app: Flask) -> None:
        self.token = secrets.token_urlsafe()
        # Starting a browser shows its address in the list of processes, so it gets a token that works only once.
        self.launch_token = secrets.token_urlsafe()
        self._is_launched = False
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> ResponseReturnValue | None:
        if request.host.partition(":")[0] not in _HOSTS:
            abort(403, f"This server answers only as {LOOPBACK} or localhost.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "This server answers only its own page.")
        given = request.args.get("token", "").encode()
        if not self._is_launched and secrets.compare_digest(given, self.launch_token.encode()):
            self._is_launched = True
            return redirect(f"/?token={self.token}")
        if not secrets.compare_digest(given, self.token.encode()):
            abort(403, "The token is missing or out of date. Use the whole address that `tablegraph review` printed.")
        return None


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
