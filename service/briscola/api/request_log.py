"""Each request's id, its line in the log, and its place in the metrics."""

import secrets
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from briscola import telemetry
from briscola.api import metrics
from briscola.services import identity

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


class RequestLog:
    """WSGI middleware. The line is written as the reply starts, with whatever `telemetry.note` was given."""

    def __init__(self, wsgi_app: WSGIApplication) -> None:
        self._wsgi_app = wsgi_app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request_id, started = secrets.token_hex(8), time.perf_counter()
        noted: dict[str, Any] = {"request_id": request_id, "method": "other", "route": "other"}
        telemetry.noted.set(noted)
        identity.identified.set(identity.NOBODY)

        def log_and_start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            if environ["REQUEST_METHOD"] in METHODS:
                noted["method"] = environ["REQUEST_METHOD"]
            _record(noted, status[:3], time.perf_counter() - started)
            always = [("X-Content-Type-Options", "nosniff"), ("X-Request-Id", request_id)]
            return start_response(status, headers + always, *error)

        return self._wsgi_app(environ, log_and_start)


def _record(noted: dict[str, Any], status: str, seconds: float) -> None:
    metrics.count_request(noted["method"], noted["route"], status, "wait" in noted, seconds)
    caller, line = identity.identified.get(), noted | {"status": int(status), "ms": round(seconds * 1000, 1)}
    line.setdefault("player_id", caller.player_id)
    line.setdefault("app_id", caller.app_id)
    telemetry.write_line("info", "request", {name: it for name, it in line.items() if it is not None})
