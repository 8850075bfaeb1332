"""What every request goes through before Flask: its id, CORS, the body's limits, the gate, the log."""

import secrets
import time
from collections.abc import Callable, Iterable
from typing import Any

import gevent

from briscola import telemetry
from briscola.api import metrics, problems
from briscola.api.call import Call
from briscola.api.gate import Gate
from briscola.api.hub import Hub
from briscola.api.replies import Headers
from briscola.config import Settings
from briscola.games.errors import Refusal
from briscola.games.service import Service

WsgiApp = Callable[[dict[str, Any], Any], Iterable[bytes]]

CALL = "briscola.call"

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_EXPOSED = ("Access-Control-Expose-Headers", "ETag, Location, Retry-After, X-Request-Id")
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", ", ".join(_METHODS)),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Briscola-Player, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, *",
    ),
    ("Access-Control-Max-Age", "7200"),
]


def common_headers(settings: Settings, origin: str | None) -> Headers:
    headers = [("X-Content-Type-Options", "nosniff"), _EXPOSED]
    if "*" in settings.cors_origins:
        return [*headers, ("Access-Control-Allow-Origin", "*")]
    if origin and origin.lower() in (allowed.lower().rstrip("/") for allowed in settings.cors_origins):
        headers.append(("Access-Control-Allow-Origin", origin))
    return [*headers, ("Vary", "Origin")]


class Edge:
    def __init__(self, inner: WsgiApp, service: Service, hub: Hub, gate: Gate) -> None:
        self._inner, self._service, self._hub, self._gate = inner, service, hub, gate
        self._settings = service.settings

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        started = time.perf_counter()
        call = Call(self._service, self._hub, self._gate, environ, new_request_id())

        def start(status: str, headers: Headers, exc_info: Any = None) -> Any:
            waits, seconds = bool(call.query.get("wait")), time.perf_counter() - started
            record(call.id, environ["REQUEST_METHOD"], call.route, status[:3], waits, seconds)
            common = common_headers(self._settings, environ.get("HTTP_ORIGIN"))
            return start_response(status, [*headers, *common, ("X-Request-Id", call.id)], exc_info)

        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            start("204 No Content", _PREFLIGHT)
            return []
        try:
            call.raw_body = self._read_body(environ)
        except Refusal as refusal:
            # The rest of the body may never end. WSGI has no way to close a connection, but gunicorn does.
            start_response.__self__.force_close()
            return problems.render(refusal)(environ, start)
        environ[CALL] = call
        try:
            if environ["PATH_INFO"].startswith("/v1/"):
                call.ticket.enter()
            return self._inner(environ, start)
        except Refusal as refusal:
            return problems.render(refusal)(environ, start)
        finally:
            call.ticket.leave()
            del environ[CALL]  # a cycle, which only the garbage collector could free

    def _read_body(self, environ: dict[str, Any]) -> bytes:
        """All of it, before the request takes a place at the gate, so that a slow sender holds up nobody."""
        declared, most = int(environ.get("CONTENT_LENGTH") or 0), self._settings.max_body_bytes
        if not declared and "HTTP_TRANSFER_ENCODING" not in environ:
            return b""
        body = b""
        if declared <= most:
            seconds = self._settings.read_timeout_seconds
            try:
                with gevent.Timeout(seconds, TimeoutError):
                    body = environ["wsgi.input"].read(declared or most + 1)
            except TimeoutError:
                raise Refusal("request_timeout", f"Send the whole body within {seconds:g} seconds.") from None
            except Exception:
                raise Refusal(
                    "malformed_request", "The body broke off, or its chunks are not valid."
                ) from None
        if max(declared, len(body)) > most:
            raise Refusal("too_large", f"The body is over the limit of {most} bytes: send less.")
        if len(body) < declared:
            raise Refusal("malformed_request", "The body is shorter than its Content-Length.")
        return body


def record(request_id: str, method: str, route: str, status: str, waits: bool, seconds: float) -> None:
    """A request's log line and metrics."""
    method = method if method in _METHODS else "other"
    metrics.count_request(method, route, status, waits, seconds)
    fields = {"request_id": request_id, "method": method, "route": route, "status": int(status)}
    telemetry.write_line("info", "request", fields | {"ms": round(seconds * 1000, 1)})


def new_request_id() -> str:
    return secrets.token_hex(8)
