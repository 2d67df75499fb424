"""Serves the editor's page to one user's browser, and refuses every other request.

The server listens only on 127.0.0.1. Other users of the machine are kept out by the random token
with which every path begins. Web sites are kept out by that token too, and by the headers `Host`
and `Origin`, which a browser does not let them forge.
"""

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from everyway import EverywayError
from everyway.editor.session import Outdated, Session
from everyway.editor.storage import ChangedOnDisk
from everyway.support import limits

_PAGE = Path(__file__).parent / "page"
_WIDGETS = Path(__file__).parents[1] / "output" / "widgets"  # shared with the page of solutions
# The files that make up each asset, and its type. No path in a request ever reaches the disk.
_ASSETS = {
    "": ("text/html", [_PAGE / "editor.html"]),
    "editor.css": (
        "text/css",
        [_WIDGETS / "elements.css", _WIDGETS / "viewer.css", _PAGE / "editor.css"],
    ),
    "editor.js": (
        "text/javascript",
        [_WIDGETS / f"{name}.js" for name in ("elements", "raster", "viewer")]
        + [_PAGE / f"{name}.js" for name in ("fields", "canvas", "families", "results", "editor")],
    ),
}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
# The page of solutions has its scripts inside. It runs in a sandbox, with no access to the editor.
_PREVIEW_POLICY = "sandbox allow-scripts; frame-ancestors 'self'"
_WAIT_SECONDS = 20  # for news of the count, after which the page asks again
_MOST_DISCARDED_BYTES = 64_000_000


class EditorServer(ThreadingTCPServer):
    """The web server of one session, on a free port."""

    daemon_threads = True
    request_queue_size = 32

    def __init__(self, session: Session) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.session = session
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.token = secrets.token_urlsafe(24)
        self.address = f"http://{self.host}/{self.token}/"
        self.tickets: list[str] = []

    def address_for_one_visit(self) -> str:
        """Returns an address that leads to the page once.

        It is for a browser's command line, which the machine's other users can read.
        """
        self.tickets.append(secrets.token_urlsafe(24))
        return f"http://{self.host}/{self.tickets[-1]}/"


class _Handler(BaseHTTPRequestHandler):
    """One connection from a browser."""

    server: EditorServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # That algorithm would delay each answer by 40 ms.
    timeout = 3 * _WAIT_SECONDS

    def handle(self) -> None:
        with suppress(ConnectionError):  # The page may be closed or reloaded at any moment.
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        """Logs nothing, since each path holds the token."""

    def parse_request(self) -> bool:
        """Reads the headers, and returns False after refusing a request that is not the page's."""
        if not super().parse_request():
            return False
        server, origin = self.server, f"http://{self.server.host}"
        token, _, self.route = self.path.removeprefix("/").partition("/")
        if self.headers.get_all("Host") != [server.host]:
            self._refuse(HTTPStatus.FORBIDDEN, f"the editor answers only at {server.host}")
        elif self.headers.get_all("Origin", [origin]) != [origin]:
            self._refuse(HTTPStatus.FORBIDDEN, "the editor answers only its own page")
        elif secrets.compare_digest(token.encode(), server.token.encode()):
            return True
        elif self._use_ticket(token):
            self.close_connection = True
            self._send(HTTPStatus.SEE_OTHER, "text/plain", b"", Location=server.address)
        else:
            self._refuse(HTTPStatus.FORBIDDEN, "open the address that `everyway edit` has printed")
        return False

    def _use_ticket(self, token: str) -> bool:
        for ticket in self.server.tickets:
            if secrets.compare_digest(token.encode(), ticket.encode()):
                self.server.tickets = []
                return True
        return False

    def do_GET(self) -> None:
        session = self.server.session
        route, _, query = self.route.partition("?")
        if route in _ASSETS:
            kind, paths = _ASSETS[route]
            self._send(HTTPStatus.OK, kind, b"".join(path.read_bytes() for path in paths))
        elif route == "view":
            self._answer(HTTPStatus.OK, {"view": session.view()})
        elif route == "count" and query.isdecimal() and len(query) < 18:
            self._answer(HTTPStatus.OK, session.count.wait(int(query), _WAIT_SECONDS))
        elif route == "preview":
            self._send(HTTPStatus.OK, "text/html", session.count.preview, _PREVIEW_POLICY)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        session = self.server.session
        if self.route != "act":
            return self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        if (request := self._read_request()) is None:
            return None
        try:
            session.act(request)
        except EverywayError as error:
            is_conflict = isinstance(error, Outdated | ChangedOnDisk)
            status = HTTPStatus.CONFLICT if is_conflict else HTTPStatus.UNPROCESSABLE_ENTITY
            refusal = {"error": str(error), "hasChanged": isinstance(error, ChangedOnDisk)}
            return self._answer(status, refusal | {"view": session.view()})
        except Exception as error:  # The page must say that the change was lost, and why.
            fault = f"the editor has a fault of its own ({type(error).__name__}: {error})"
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, fault)
        return self._answer(HTTPStatus.OK, {"view": session.view()})

    def _read_request(self) -> dict[str, Any] | None:
        """Returns the JSON object in the request's body, or None after refusing it."""
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 18):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "the request does not state its length")
        elif (size := int(length)) > limits.REQUEST_BYTES:
            fault = f"the request has {size:,} bytes, and the limit is {limits.REQUEST_BYTES:,}"
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, fault)
            # A sender reads the answer only after it has sent everything.
            for _ in range(min(size, _MOST_DISCARDED_BYTES) // 2**16 + 1):
                self.rfile.read(2**16)
        else:
            with suppress(ValueError, RecursionError):
                if isinstance(request := json.loads(self.rfile.read(size)), dict):
                    return request
            self._refuse(HTTPStatus.BAD_REQUEST, "the request is not a JSON object")
        return None

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        """Answers with an error, and ends the connection, in which a body may still be unread."""
        self.close_connection = True
        self._answer(status, {"error": why})

    def _answer(self, status: HTTPStatus, data: object) -> None:
        self._send(status, "application/json", json.dumps(data).encode())

    def _send(
        self, status: HTTPStatus, kind: str, body: bytes, policy: str = _POLICY, **more: str
    ) -> None:
        self.send_response(status)
        headers = {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": policy,
            "Cache-Control": "no-store",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Connection": "close" if self.close_connection else "keep-alive",
        }
        for name, value in (headers | more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
