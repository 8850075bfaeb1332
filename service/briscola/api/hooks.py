"""What every request goes through, in order: the log, load shedding, its body's limits, the queue, durability, CORS."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import gevent
from flask import Flask, Response, request
from flask_cors import cross_origin

from briscola import telemetry
from briscola.api import durability, extension
from briscola.api.errors import problem_response
from briscola.api.load_shedding import TICKET, LoadShedding, must_queue
from briscola.api.request_log import METHODS, RequestLog
from briscola.api.schemas.headers import JSON_LINES, METHOD_OVERRIDE
from briscola.errors import invalid
from briscola.services import identity

_GAME_ID = re.compile(r"g_[A-Za-z0-9]{16}")


def init_app(app: Flask, briscola: extension.Briscola) -> None:
    origins = briscola.service.settings.cors_origins
    # flask-cors's extension would also run for the many requests that have no Origin. So its decorator is used
    # instead, around a view that only hands a response on.
    add_cors_headers = cross_origin(
        origins="*"
        if "*" in origins
        else [re.compile(re.escape(it.rstrip("/")) + "$", re.I) for it in origins],
        send_wildcard=True,
        methods=list(METHODS),
        expose_headers=["ETag", "Location", "Retry-After", "X-Request-Id"],
        max_age=7200,
        automatic_options=False,
        vary_header=False,  # it leaves out the replies to other origins
    )(lambda response: response)
    app.before_request(_admit)
    app.after_request(partial(_finish, add_cors_headers))
    app.wsgi_app = RequestLog(MethodOverride(LoadShedding(app, briscola)))  # type: ignore[method-assign]


class MethodOverride:
    """WSGI middleware, for clients that cannot send PATCH, such as Java's HttpURLConnection."""

    def __init__(self, wsgi_app: WSGIApplication) -> None:
        self._wsgi_app = wsgi_app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if _method_wanted(environ) == "PATCH":
            environ["REQUEST_METHOD"] = "PATCH"
        return self._wsgi_app(environ, start_response)


def _method_wanted(environ: WSGIEnvironment) -> str:
    method: str = environ["REQUEST_METHOD"]
    override: str = environ.get("HTTP_X_HTTP_METHOD_OVERRIDE", "") if method == "POST" else ""
    return override.strip().upper() or method


def refuse_unrouted(app: Flask, error: Exception) -> Response:
    """The reply to a request that the server could not read."""

    def refuse(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return app.process_response(problem_response(error))(environ, start_response)

    with app.test_request_context("/unread", method="OTHER"):
        return Response.force_type(RequestLog(refuse), request.environ)  # type: ignore[arg-type,return-value]


def _admit() -> None:
    """The whole body is read before the request takes a place, so that a slow sender holds up nobody."""
    environ, rule = request.environ, request.url_rule
    if rule:
        _note_route(rule.rule)
    durability.begin(environ["REQUEST_METHOD"])
    request.get_data()
    if rule and _method_wanted(environ) != environ["REQUEST_METHOD"]:
        # To ignore it would create a token for someone who meant to delete them.
        raise invalid({"parameter": METHOD_OVERRIDE, "detail": "Give PATCH, or send the method itself."})
    if must_queue(environ):
        environ[TICKET].enter()
    # It may never wait for anything. A flood of such requests would then keep the whole process, and never queue.
    gevent.sleep(0)


def _note_route(rule: str) -> None:
    named = (request.view_args or {})["id"] if rule.startswith("/v1/games/<id>") else ""
    # A confused client may have put a token in place of the id.
    telemetry.note(route=_route(rule), game_id=named if _GAME_ID.fullmatch(named) else None)


@cache
def _route(rule: str) -> str:
    """An operation's pattern, as the document writes it. A real path can hold anything, so it is never logged."""
    is_operation = rule.startswith("/v1/") or rule in ("/healthz", "/readyz")
    return re.sub(r"<(\w+)>", r"{\1}", rule) if is_operation else "other"


def _finish(add_cors_headers: Callable[[Response], Response], response: Response) -> Response:
    response, environ = durability.confirm_if_done(response), request.environ
    if "Cache-Control" in response.headers:
        response.vary.add("Origin")
    else:
        response.headers.add("Cache-Control", "no-store")
    if response.is_streamed:
        _label_lines_as_text(response)
    account = identity.identified.get().owner_id
    if must_queue(environ) and account != environ[TICKET].caller:
        extension.of().callers.learn(environ, account, response.status_code)
    return add_cors_headers(response) if environ.get("HTTP_ORIGIN") else response


def _label_lines_as_text(response: Response) -> None:
    """For a client that prefers it: some generated ones read only JSON and text."""
    if response.mimetype == JSON_LINES:
        best = request.accept_mimetypes.best_match([JSON_LINES, "text/plain"], JSON_LINES)
        response.content_type = f"{best}; charset=utf-8"
