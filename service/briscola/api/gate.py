"""Admission. A few requests work at once; the rest queue briefly, each caller taking turns with the others."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from gevent.event import Event

from briscola.api.problems import unavailable

# A queue that has stood for its whole patience is overload, not a burst: waiting long in it helps nobody.
_STANDING_SHARE = 0.1


class Gate:
    def __init__(self, places: int, patience: float) -> None:
        self._free = places
        self._patience = patience
        self._queues: dict[str, deque[Event]] = {}  # in the order in which their turns come
        self._queued_since = 0.0

    def enter(self, caller: str, admitted_before: bool = False) -> None:
        if self._free:
            self._free -= 1
            return
        now = time.monotonic()
        if not self._queues:
            self._queued_since = now
        standing = now - self._queued_since > self._patience and not admitted_before
        turn = Event()
        queue = self._queues.setdefault(caller, deque())
        queue.append(turn)
        turn.wait(self._patience * _STANDING_SHARE if standing else self._patience)
        if not turn.is_set():
            queue.remove(turn)
            if not queue:
                del self._queues[caller]
            raise unavailable("The service is too busy")

    def leave(self) -> None:
        if not self._queues:
            self._free += 1
            return
        caller = next(iter(self._queues))
        queue = self._queues.pop(caller)
        queue.popleft().set()
        if queue:
            self._queues[caller] = queue


class Ticket:
    """One request's dealings with the gate."""

    __slots__ = ("_admitted", "_caller", "_gate", "_inside")

    def __init__(self, gate: Gate, caller: str) -> None:
        self._gate, self._caller = gate, caller
        self._inside = self._admitted = False

    def enter(self) -> None:
        if not self._inside:
            self._gate.enter(self._caller, self._admitted)
            self._inside = self._admitted = True

    def leave(self) -> None:
        if self._inside:
            self._inside = False
            self._gate.leave()

    @contextmanager
    def inside(self) -> Iterator[None]:
        self.enter()
        try:
            yield
        finally:
            self.leave()
