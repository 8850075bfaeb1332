"""Refusing a request before Flask sees it. Under overload most are refused, so that must cost far less than a move."""

from collections.abc import Iterable
from functools import lru_cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request

from briscola import telemetry
from briscola.api import extension
from briscola.api.admission import TOO_BUSY, Ticket
from briscola.api.errors import problem_response
from briscola.errors import unavailable

TICKET = "briscola.ticket"


class LoadShedding:
    """WSGI middleware. A request that it lets through has a `Ticket` in its environ, which it has yet to use."""

    def __init__(self, app: Flask, briscola: extension.Briscola) -> None:
        self._app, self._wsgi_app = app, app.wsgi_app
        self._admission, self._callers = briscola.admission, briscola.callers
        self._refusal_for = lru_cache(64)(self._render)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        caller, is_waiter = self._callers.of(environ), _asks_to_wait(environ)
        if must_queue(environ) and not self._admission.can_serve_soon(caller, is_waiter):
            status, headers, body = self._refusal_for(environ.get("HTTP_ORIGIN"))
            telemetry.note(code="unavailable")
            start_response(status, headers)
            return [] if environ["REQUEST_METHOD"] == "HEAD" else [body]
        issued = environ[TICKET] = Ticket(self._admission, caller, is_waiter)
        try:
            return self._wsgi_app(environ, start_response)
        finally:
            issued.leave()

    def _render(self, origin: str | None) -> tuple[str, list[tuple[str, str]], bytes]:
        with self._app.test_request_context(headers={"Origin": origin} if origin else {}):
            response = self._app.process_response(problem_response(unavailable(TOO_BUSY)))
        return response.status, list(response.headers), response.get_data()


def ticket() -> Ticket:
    """This request's."""
    found: Ticket = request.environ[TICKET]
    return found


def must_queue(environ: WSGIEnvironment) -> bool:
    """Whether it is a call of the API. Routing takes `//v1/` for `/v1/`. The console uses its ticket by itself."""
    return bool(environ["PATH_INFO"].lstrip("/").startswith("v1/") and environ["REQUEST_METHOD"] != "OPTIONS")


def _asks_to_wait(environ: WSGIEnvironment) -> bool:
    """A move that asks to is new work first."""
    return bool(
        environ["REQUEST_METHOD"] == "GET"
        and ("wait=" in environ["QUERY_STRING"] or environ["PATH_INFO"].endswith("/stream"))
    )
