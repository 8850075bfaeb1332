"""Refusing a request before it is parsed.

Parsing and answering costs about a third of a move, so at three times the peak, ordinary refusals would take
all of the CPU. This one reads just enough of a plain, whole request, and leaves any other to the gate.
"""

import re
from functools import lru_cache

from briscola.api import edge, problems
from briscola.api.gate import TOO_BUSY, Gate, caller_of
from briscola.config import Settings

_START = re.compile(rb"(GET|PUT|POST|PATCH|DELETE) /v1/[!-~]* HTTP/1\.1\r\n")
_UNUSUAL = re.compile(rb"(?i)\n(?:transfer-encoding|expect|connection: *close|[ \t])")
_HEADER = re.compile(rb"(?i)\n(authorization|briscola-player|content-length|origin): *([^\r\n]*)")


class Shedder:
    def __init__(self, settings: Settings, gate: Gate) -> None:
        self._settings, self._gate = settings, gate
        self._reply_for = lru_cache(64)(self._render)

    def overloaded(self) -> bool:
        return self._gate.overloaded()

    def refusal(self, received: bytes, address: str) -> bytes | None:
        """The whole reply, if `received` is exactly one request and the gate would turn it away."""
        head, ended, body = received.partition(b"\r\n\r\n")
        if not (ended and (start := _START.match(received))) or _UNUSUAL.search(head):
            return None
        found = _HEADER.findall(head)
        headers = {name.lower(): value.decode("latin-1") for name, value in found}
        if len(headers) != len(found) or headers.get(b"content-length", "0") != str(len(body)):
            return None
        if self._settings.trusted_proxies and b"authorization" not in headers:
            return None  # who is calling takes more reading than this does
        if self._gate.has_room_for(
            caller_of(headers.get(b"authorization"), headers.get(b"briscola-player"), address)
        ):
            return None
        request_id = edge.new_request_id()
        edge.record(request_id, start[1].decode(), "other", "503", waits=False, seconds=0.0)
        before, after = self._reply_for(headers.get(b"origin"))
        return before + request_id.encode() + after

    def _render(self, origin: str | None) -> tuple[bytes, bytes]:
        status, headers, body = problems.render(problems.unavailable(TOO_BUSY)).parts
        headers += edge.common_headers(self._settings, origin)
        lines = [f"HTTP/1.1 {status}", *map(": ".join, headers), "X-Request-Id: "]
        return "\r\n".join(lines).encode("latin-1"), b"\r\n\r\n" + body
