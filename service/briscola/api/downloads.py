"""Replies that are read from the database and sent a part at a time."""

import errno
from collections.abc import Iterator

from flask import Response

from briscola import telemetry
from briscola.errors import Refusal


def download(parts: Iterator[str], media_type: str) -> Response:
    """A refusal midway, such as of a token that has been revoked, cuts the connection: the status has been sent."""
    request_id = telemetry.request_id()

    def until_refused() -> Iterator[str]:
        try:
            yield from parts
        except Refusal as refusal:
            telemetry.write_line(
                "info", "download cut short", {"request_id": request_id, "code": refusal.code}
            )
            # gunicorn closes the connection on this, and would log any other exception as our fault.
            raise ConnectionResetError(errno.ECONNRESET, refusal.code) from refusal

    return Response(
        until_refused(), content_type=f"{media_type}; charset=utf-8", headers={"X-Accel-Buffering": "no"}
    )
