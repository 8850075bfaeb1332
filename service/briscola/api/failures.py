"""Turning every exception into a problem, the framework's own included."""

import logging

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from briscola.api import problems
from briscola.api.call import Call
from briscola.api.edge import CALL
from briscola.games.errors import Refusal
from briscola.store.database import Unavailable

log = logging.getLogger(__name__)


def answer(error: Exception) -> Response:
    call: Call = request.environ[CALL]
    refusal = _refusal(call, error)
    if game := refusal.extras.get("game"):
        call.with_link(game)
    if isinstance(error, MethodNotAllowed):
        return problems.render(refusal, ("Allow", ", ".join(sorted(error.valid_methods or ()))))
    return problems.render(refusal)


def _refusal(call: Call, error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, Unavailable):
        log.warning("the database is unavailable", extra={"request_id": call.id, "cause": str(error)})
        return problems.unavailable("The database cannot be reached")
    if isinstance(error, NotFound):
        return Refusal("not_found", "There is no such route: /docs lists them all. None ends in a slash.")
    if isinstance(error, MethodNotAllowed):
        allowed = sorted(set(error.valid_methods or ()) - {"HEAD", "OPTIONS"})
        return Refusal("method_not_allowed", f"This path takes {' or '.join(allowed)}.")
    if isinstance(error, HTTPException) and (error.code or 500) < 500:
        return Refusal("malformed_request", f"The request cannot be served: {error.name}.")
    log.error("the request failed", exc_info=error, extra={"request_id": call.id})
    detail = f"The service failed. Try again; if it fails again, give the operator the id {call.id}."
    return Refusal("internal_error", detail, request_id=call.id)
