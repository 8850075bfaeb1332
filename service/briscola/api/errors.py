"""Turning every exception into an RFC 9457 problem, the framework's own included."""

import logging
import math

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from briscola import telemetry
from briscola.api.schemas.headers import METHOD_OVERRIDE
from briscola.api.schemas.problem import Problem
from briscola.api.schemas.problem_kinds import KINDS, MEDIA_TYPE
from briscola.errors import DatabaseUnavailable, Refusal, unavailable

log = logging.getLogger(__name__)

_PROBLEM = Problem()


def init_app(app: Flask) -> None:
    for kind in (Exception, HTTPException):  # the second in place of flask-smorest's handler
        app.register_error_handler(kind, problem_response)


def problem_response(error: Exception) -> Response:
    refusal = _refusal(error)
    kind = KINDS[refusal.code]
    telemetry.note(code=refusal.code, limit=refusal.extras.get("limit"))
    response = jsonify(_PROBLEM.dump(kind.problem(refusal.code, refusal.detail) | refusal.extras))
    response.status_code, response.content_type = kind.status, f"{MEDIA_TYPE}; charset=utf-8"
    response.cache_control.no_store = True
    if refusal.retry_after is not None:
        response.headers["Retry-After"] = max(1, math.ceil(refusal.retry_after))
    if kind.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    request_id = telemetry.request_id()
    if isinstance(error, DatabaseUnavailable):
        log.warning("the database is unavailable", extra={"request_id": request_id, "cause": str(error)})
        return unavailable("The database cannot be reached")
    if isinstance(error, NotFound):
        return Refusal("not_found", "There is no such route: /docs lists them all. None ends in a slash.")
    if isinstance(error, MethodNotAllowed):
        allowed = sorted(set(error.valid_methods or ()) - {"HEAD", "OPTIONS"})
        way = f" For PATCH, you may POST with '{METHOD_OVERRIDE}: PATCH'." if "PATCH" in allowed else ""
        return Refusal("method_not_allowed", f"This path takes {' or '.join(allowed)}.{way}")
    if isinstance(error, HTTPException) and (error.code or 500) < 500:
        return Refusal("malformed_request", f"The request cannot be served: {error.name}.")
    log.error("the request failed", exc_info=error, extra={"request_id": request_id})
    detail = f"The service failed. Try again; if it fails again, give the operator the id {request_id}."
    return Refusal("internal_error", detail, request_id=request_id)
