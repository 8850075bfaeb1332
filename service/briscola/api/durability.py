"""No write is said to be done until all that it rests on is durable, even if it is a repeat that wrote nothing."""

from flask import Response, request

from briscola.api.errors import problem_response
from briscola.api.extension import service
from briscola.db import durability
from briscola.db.queries import confirmations
from briscola.errors import DatabaseUnavailable

_WRITES = frozenset({"POST", "PUT", "PATCH", "DELETE"})
_GONE_ALREADY = (401, 404)  # what the repeat of a DELETE can get, since its token or its object has gone


def confirm() -> None:
    """The write is over. Anything that the request reads from now on is an ordinary read."""
    if durability.needs_confirming():
        with service().db.connect() as connection:
            confirmations.confirm(connection)
    durability.stop_tracking()


def begin(method: str) -> None:
    if method in _WRITES:
        durability.start_tracking()
    else:
        durability.stop_tracking()  # this thread's last request may have ended in a failed write


def confirm_if_done(response: Response) -> Response:
    try:
        if response.status_code < 400 or (
            request.method == "DELETE" and response.status_code in _GONE_ALREADY
        ):
            confirm()
    except DatabaseUnavailable as error:
        return problem_response(error)
    return response
