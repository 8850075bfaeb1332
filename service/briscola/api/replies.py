"""A reply whose status, headers and bytes are final."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from flask import Response

Headers = list[tuple[str, str]]

NO_STORE = ("Cache-Control", "no-store")
STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


class Final(Response):
    """It skips werkzeug's building and mending of headers, which costs more than judging a move does."""

    def __init__(
        self, status: int, headers: Headers, body: bytes = b"", media_type: str = "application/json"
    ) -> None:
        content = [("Content-Type", media_type), ("Content-Length", str(len(body)))] if body else []
        self.parts = STATUS_LINES[status], content + headers, body

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        status, headers, body = self.parts
        start_response(status, headers)
        return (body,) if body and environ["REQUEST_METHOD"] != "HEAD" else ()
