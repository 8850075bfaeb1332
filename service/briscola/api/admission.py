"""Admission control.

1. A few requests work at once.
2. The rest queue, and their callers take turns. Waiters have a queue of their own, which goes first: to wake one
   finishes work that was already accepted.
3. When the queue is long, a request that cannot be served soon is refused at once.

A flood is the exception to the third rule. A quick refusal would be sent again as quickly, so its requests wait.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

from briscola.errors import unavailable

TOO_BUSY = "The service is too busy"

_PLACES_FOR_ONE = 2
_WAITERS_IN_A_ROW = 3  # anyone can ask to wait, so other work keeps a share of the turns
_SOON = 0.1  # of the timeout. A queue that has begun to stand still grows, so most is kept in reserve.
_SHORT_QUEUE = 32  # callers. One pause of the process, or a small burst, is no reason to refuse anyone.
_FLOOD = 16  # requests that one caller has queued
_FLOODS_SHARE = 0.05  # of the time, for each of its places, while anyone else is about


class _Queue:
    def __init__(self) -> None:
        # Each caller's requests, and since when the first has waited for its turn, in the order of their turns.
        self.callers: dict[str, tuple[deque[Event], float]] = {}

    def count(self, caller: str) -> int:
        return len(self.callers[caller][0]) if caller in self.callers else 0

    def add(self, caller: str) -> Event:
        self.callers.setdefault(caller, (deque(), time.monotonic()))[0].append(turn := Event())
        return turn

    def remove(self, caller: str, turn: Event) -> None:
        self.callers[caller][0].remove(turn)
        if not self.count(caller):
            del self.callers[caller]

    def give_turn(self, caller: str) -> None:
        turns, _ = self.callers.pop(caller)
        turns.popleft().set()
        if turns:
            self.callers[caller] = (turns, time.monotonic())


class AdmissionControl:
    def __init__(self, places: int, timeout: float) -> None:
        self._free = places
        self._timeout = timeout
        self._lock = Lock()  # for servers with threads
        self._held: dict[str, int] = {}
        self._queues = (_Queue(), _Queue())  # by `is_waiter`
        self._waiters_in_a_row = 0
        self._others_until = 0.0  # how long someone who is not flooding counts as being about

    def can_serve_soon(self, caller: str, is_waiter: bool) -> bool:
        """It waits one round of turns for each of the caller's requests. Whoever is next has waited one round."""
        queue = self._queues[is_waiter]
        with self._lock:
            first = self._next_in(queue) if len(queue.callers) > _SHORT_QUEUE else None
            if first is None or queue.count(caller) >= _FLOOD:
                return True
            one_round = time.monotonic() - queue.callers[first][1]
            return (queue.count(caller) + 1) * one_round < self._timeout * _SOON

    def has_a_turn(self, caller: str) -> bool:
        return caller in self._held or any(caller in it.callers for it in self._queues)

    def enter(self, caller: str, is_waiter: bool) -> None:
        queue = self._queues[is_waiter]
        with self._lock:
            if self._free and self._held.get(caller, 0) < _PLACES_FOR_ONE:
                self._take_place(caller)
                return
            turn = queue.add(caller)
        if not turn.wait(self._timeout):
            with self._lock:
                if not turn.is_set():
                    queue.remove(caller, turn)
                    raise unavailable(TOO_BUSY)

    def leave(self, caller: str, is_waiter: bool, seconds: float) -> None:
        """`seconds` is how long it held its place. A flood's request pauses before the next one may follow."""
        now = time.monotonic()
        with self._lock:
            self._free += 1
            if not (floods := self._queues[is_waiter].count(caller) >= _FLOOD):
                self._others_until = now + self._timeout
            if not (floods and now < self._others_until):
                self._release(caller)
                return
            self._admit_next()
        try:
            time.sleep(min(seconds / _FLOODS_SHARE, self._timeout / 2))
        finally:
            with self._lock:
                self._release(caller)

    def _release(self, caller: str) -> None:
        if (held := self._held.pop(caller)) > 1:
            self._held[caller] = held - 1
        self._admit_next()

    def _admit_next(self) -> None:
        waiters_first = self._waiters_in_a_row < _WAITERS_IN_A_ROW
        for is_waiter in (waiters_first, not waiters_first):
            queue = self._queues[is_waiter]
            if self._free and queue.callers and (caller := self._next_in(queue)):
                self._waiters_in_a_row = self._waiters_in_a_row + 1 if is_waiter else 0
                self._take_place(caller)
                queue.give_turn(caller)
                return

    def _next_in(self, queue: _Queue) -> str | None:
        return next((it for it in queue.callers if self._held.get(it, 0) < _PLACES_FOR_ONE), None)

    def _take_place(self, caller: str) -> None:
        self._free -= 1
        self._held[caller] = self._held.get(caller, 0) + 1


class Ticket:
    """One request's place, which it gives up while it waits."""

    def __init__(self, control: AdmissionControl, caller: str, is_waiter: bool) -> None:
        self.caller = caller
        self._control, self._is_waiter = control, is_waiter
        self._entered_at: float | None = None

    def enter(self) -> None:
        if self._entered_at is None:
            self._control.enter(self.caller, self._is_waiter)
            self._entered_at = time.monotonic()

    def leave(self) -> None:
        if self._entered_at is not None:
            seconds, self._entered_at = time.monotonic() - self._entered_at, None
            self._control.leave(self.caller, self._is_waiter, seconds)

    def leave_to_wait(self, caller: str) -> None:
        """It comes back as a waiter, and as that caller."""
        self.leave()
        self.caller, self._is_waiter = caller, True

    @contextmanager
    def inside(self) -> Iterator[None]:
        self.enter()
        try:
            yield
        finally:
            self.leave()
