"""Sending requests, spoiled or not, and counting what came of them."""

import json
from collections import Counter
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, IncompleteRead
from random import Random
from typing import Any, NamedTuple

from support.fuzz.mangling import Request, mangle

Json = dict[str, Any]


class Sent(NamedTuple):
    subject: str  # what a scenario had set up for it, or "" outside one
    operation: str
    spoiled: bool
    status: int  # 0 for no reply


@dataclass
class Sender:
    connection: HTTPConnection
    rng: Random
    counts: Counter[Sent] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def send(self, name: str, request: Request, spoilings: int, subject: str = "") -> Json | None:
        """The body of the reply, unless that is a fault."""
        for _ in range(spoilings):
            mangle(request, self.rng)
        try:
            status, reply = self._exchange(request)
        except (OSError, HTTPException) as error:
            self.connection.close()
            status, reply = 0, {"detail": repr(error)}
        self.counts[Sent(subject, name, spoilings > 0, status)] += 1
        if 0 < status < 500:
            return reply
        self.faults.append(f"{status} {reply} for {request!a:.1000}")
        return None

    def maybe_spoil(self) -> int:
        return self.rng.choice((0, 0, 0, 1, 1, 2))

    def _exchange(self, request: Request) -> tuple[int, Json]:
        self.connection.request(request.method, request.target(), request.content(), request.headers)
        reply = self.connection.getresponse()
        media_type = reply.getheader("Content-Type", "")
        if "event-stream" in media_type:
            self.connection.close()
            return reply.status, {}
        try:
            content = reply.read()
        except IncompleteRead:
            if not reply.chunked:
                raise
            # Another thread can erase the account during its export. Any other cause is an error in the log.
            self.connection.close()
            return reply.status, {}
        is_json = content and "json" in media_type and "ndjson" not in media_type
        return reply.status, json.loads(content) if is_json else {}
