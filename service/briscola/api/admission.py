"""Admission control. A few requests work at once; the rest queue briefly, each caller taking turns with the others.

A caller is a name. Three subclasses of `str` say what else is known about it.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from threading import Lock, Timer

from gevent.event import Event

from briscola.errors import unavailable

TOO_BUSY = "The service is too busy"

# A queue that has stood for its whole timeout is overload, not a burst: waiting long in it helps nobody.
_OVERLOAD_SHARE = 0.1
_ALWAYS_QUEUED = 32  # so many may wait whatever the pace, which is learnt only from a moving queue
_PACE_WEIGHT = 0.02
_PLACES_FOR_ONE = 2
# A caller with so many requests of their own queued is flooding. While anyone else is about, each of theirs is
# followed by a pause. The rest wait in the queue, since a quick refusal would only be sent again as quickly.
_FLOOD = 16
_MOST_QUEUED_BY_ONE = 1000
_PAUSE_FOR_EACH_SECOND = 9
_OTHERS_SECONDS = 1.0


class Unidentified(str):
    """Several callers who cannot be told apart yet, so a long queue of theirs is no sign of a flood."""


class Crowd(str):
    """A flood, with others in it who cannot be told apart from it yet. They all wait, as a flood does."""


class Woken(str):
    """A waiter with news to read. That finishes work which was already accepted, so it goes before new work."""


class AdmissionControl:
    def __init__(self, places: int, timeout: float) -> None:
        self._free = places
        self._timeout = timeout
        self._lock = Lock()  # for servers with threads
        self._held: dict[str, int] = {}
        self._queues: dict[str, deque[Event]] = {}  # in the order in which their turns come
        self._woken: dict[str, None] = {}  # those of them who go first
        self._queued = 0
        self._queued_since = self._moved_at = 0.0
        self._pace = 0.001  # seconds from one admission to the next, while there is a queue
        self._others_at = 0.0  # when a caller with no flood last finished

    def has_room_for(self, caller: str) -> bool:
        """Whether its turn can be expected in time. Each other caller goes once for each of its own."""
        if self._has_place_for(caller):
            return True
        own = len(self._queues.get(caller, ()))
        if self._floods(caller) or isinstance(caller, Crowd):
            return own < _MOST_QUEUED_BY_ONE
        ahead = min((own + 1) * len(self._queues), self._queued)
        stood = time.monotonic() - self._queued_since > self._timeout
        return ahead < _ALWAYS_QUEUED or ahead * self._pace < self._timeout * (
            _OVERLOAD_SHARE if stood else 1
        )

    def enter(self, caller: str, admitted_before: bool = False) -> None:
        with self._lock:
            if self._has_place_for(caller):
                self._take_place(caller)
                return
            if not self._queued:
                self._queued_since = self._moved_at = time.monotonic()
            if not (admitted_before or self.has_room_for(caller)):
                raise unavailable(TOO_BUSY)
            turn = Event()
            queue = self._queues.setdefault(caller, deque())
            queue.append(turn)
            self._queued += 1
            self._note_priority(caller)
        turn.wait(self._timeout)
        with self._lock:
            if not turn.is_set():
                queue.remove(turn)
                self._queued -= 1
                if not queue:
                    del self._queues[caller]
                self._note_priority(caller)
                raise unavailable(TOO_BUSY)

    def leave(self, caller: str, seconds: float = 0.0) -> None:
        """`seconds` is how long it held its place."""
        now = time.monotonic()
        with self._lock:
            self._free += 1
            if not (floods := self._floods(caller)):
                self._others_at = now
            pause = min(seconds * _PAUSE_FOR_EACH_SECOND, self._timeout / 2)
            if not (floods and pause and now - self._others_at < _OTHERS_SECONDS):
                self._release(caller)
                return
            self._admit_next()
        Timer(pause, self._end_pause, [caller]).start()

    def _end_pause(self, caller: str) -> None:
        with self._lock:
            self._release(caller)

    def _release(self, caller: str) -> None:
        if (held := self._held.pop(caller)) > 1:
            self._held[caller] = held - 1
        self._admit_next()

    def _admit_next(self) -> None:
        in_order = chain(self._woken, self._queues)
        if (following := next(filter(self._has_place_for, in_order), None)) is not None:
            self._admit(following)

    def _floods(self, caller: str) -> bool:
        return len(self._queues.get(caller, ())) >= _FLOOD and not isinstance(caller, Unidentified)

    def _note_priority(self, caller: str) -> None:
        """After each change to a caller's queue. Someone with very many waits takes turns like anyone."""
        if isinstance(caller, Woken) and 0 < len(self._queues.get(caller, ())) < _FLOOD:
            self._woken[caller] = None
        else:
            self._woken.pop(caller, None)

    def _has_place_for(self, caller: str) -> bool:
        return self._free > 0 and self._held.get(caller, 0) < _PLACES_FOR_ONE

    def _take_place(self, caller: str) -> None:
        self._free -= 1
        self._held[caller] = self._held.get(caller, 0) + 1

    def _admit(self, caller: str) -> None:
        now = time.monotonic()
        self._pace += _PACE_WEIGHT * (now - self._moved_at - self._pace)
        self._moved_at = now
        self._take_place(caller)
        queue = self._queues.pop(caller)
        queue.popleft().set()
        self._queued -= 1
        if queue:
            self._queues[caller] = queue
        self._note_priority(caller)


class Ticket:
    """One request's place, which it gives up while it waits."""

    __slots__ = ("_admitted", "_caller", "_control", "_entered_at", "_inside")

    def __init__(self, control: AdmissionControl, caller: str) -> None:
        self._control, self._caller = control, caller
        self._inside = self._admitted = False

    def enter(self) -> None:
        if not self._inside:
            self._control.enter(self._caller, self._admitted)
            self._inside = self._admitted = True
            self._entered_at = time.monotonic()

    def leave(self) -> None:
        if self._inside:
            self._inside = False
            self._control.leave(self._caller, time.monotonic() - self._entered_at)

    def leave_to_wait(self, holder: str) -> None:
        """From now on it enters as a `Woken` wait of `holder`."""
        self.leave()
        self._caller = Woken(f"waits of {holder}")

    @contextmanager
    def inside(self) -> Iterator[None]:
        self.enter()
        try:
            yield
        finally:
            self.leave()
