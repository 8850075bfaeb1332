"""Admission control. A few requests work at once; the rest queue briefly, each caller taking turns with the others.

Waiters have a lane of their own, which goes first: to wake one finishes work that was already accepted, and one
whose wait is refused hears nothing until they come back.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Timer
from typing import Literal, NamedTuple

from gevent.event import Event

from briscola.errors import unavailable

TOO_BUSY = "The service is too busy"

# A queue that has stood for its whole timeout is overload, not a burst: waiting long in it helps nobody.
_OVERLOAD_SHARE = 0.1
_ALWAYS_QUEUED = 32  # so many may wait whatever the pace, which is learnt only from a moving queue
_PACE_WEIGHT = 0.02
_PLACES_FOR_ONE = 2
_WAITERS_IN_A_ROW = 3  # anyone can ask to wait, so other work keeps a share of the turns
# A caller with so many requests of their own queued is flooding. While anyone else is about, each of theirs is
# followed by a pause. The rest wait in the queue, since a quick refusal would only be sent again as quickly.
_FLOOD = 16
_MOST_QUEUED_BY_ONE = 1000
_PAUSE_FOR_EACH_SECOND = 9
_OTHERS_SECONDS = 1.0


class Requester(NamedTuple):
    """A caller, as far as that is known before any token is checked.

    Those who are `unidentified` are several who cannot be told apart yet, so a long queue of theirs is no flood.
    Those who are `suspect` are a flood with others in it, and all wait as a flood does.
    """

    name: str
    kind: Literal["single", "unidentified", "suspect"] = "single"
    is_waiter: bool = False


class _Lane:
    def __init__(self) -> None:
        self.queues: dict[Requester, deque[Event]] = {}  # in the order in which their turns come
        self.pace = 0.001  # seconds from one admission to the next, while there is a queue
        self._queued = 0
        self._queued_since = self._moved_at = 0.0

    def is_flooded_by(self, requester: Requester) -> bool:
        return len(self.queues.get(requester, ())) >= _FLOOD and requester.kind != "unidentified"

    def has_room_for(self, requester: Requester, timeout: float) -> bool:
        """Whether its turn can be expected in time. Each other caller goes once for each of its own."""
        own = len(self.queues.get(requester, ()))
        if self.is_flooded_by(requester) or requester.kind == "suspect":
            return own < _MOST_QUEUED_BY_ONE
        ahead = min((own + 1) * len(self.queues), self._queued)
        stood = time.monotonic() - self._queued_since > timeout
        return ahead < _ALWAYS_QUEUED or ahead * self.pace < timeout * (_OVERLOAD_SHARE if stood else 1)

    def add(self, requester: Requester) -> Event:
        if not self._queued:
            self._queued_since = self._moved_at = time.monotonic()
        self.queues.setdefault(requester, deque()).append(turn := Event())
        self._queued += 1
        return turn

    def remove(self, requester: Requester, turn: Event) -> None:
        self.queues[requester].remove(turn)
        self._queued -= 1
        if not self.queues[requester]:
            del self.queues[requester]

    def give_turn(self, requester: Requester) -> None:
        now = time.monotonic()
        self.pace += _PACE_WEIGHT * (now - self._moved_at - self.pace)
        self._moved_at = now
        queue = self.queues.pop(requester)
        queue.popleft().set()
        self._queued -= 1
        if queue:
            self.queues[requester] = queue


class AdmissionControl:
    def __init__(self, places: int, timeout: float) -> None:
        self._free = places
        self._timeout = timeout
        self._lock = Lock()  # for servers with threads
        self._held: dict[str, int] = {}
        self._lanes = (_Lane(), _Lane())  # by `is_waiter`
        self._waiters_in_a_row = 0
        self._others_at = 0.0  # when a caller with no flood last finished

    def has_room_for(self, requester: Requester) -> bool:
        lane = self._lanes[requester.is_waiter]
        return self._has_place_for(requester) or lane.has_room_for(requester, self._timeout)

    def enter(self, requester: Requester, admitted_before: bool = False) -> None:
        lane = self._lanes[requester.is_waiter]
        with self._lock:
            if self._has_place_for(requester):
                self._take_place(requester)
                return
            if not (admitted_before or lane.has_room_for(requester, self._timeout)):
                raise unavailable(TOO_BUSY)
            turn = lane.add(requester)
        if not turn.wait(self._timeout):
            with self._lock:
                if not turn.is_set():
                    lane.remove(requester, turn)
                    raise unavailable(TOO_BUSY)

    def leave(self, requester: Requester, seconds: float = 0.0) -> None:
        """`seconds` is how long it held its place."""
        now = time.monotonic()
        with self._lock:
            self._free += 1
            if not (floods := self._lanes[requester.is_waiter].is_flooded_by(requester)):
                self._others_at = now
            pause = min(seconds * _PAUSE_FOR_EACH_SECOND, self._timeout / 2)
            if not (floods and pause and now - self._others_at < _OTHERS_SECONDS):
                self._release(requester)
                return
            self._admit_next()
        Timer(pause, self._end_pause, [requester]).start()

    def _end_pause(self, requester: Requester) -> None:
        with self._lock:
            self._release(requester)

    def _release(self, requester: Requester) -> None:
        if (held := self._held.pop(requester.name)) > 1:
            self._held[requester.name] = held - 1
        self._admit_next()

    def _admit_next(self) -> None:
        others, waiters = self._lanes
        for lane in (waiters, others) if self._waiters_in_a_row < _WAITERS_IN_A_ROW else (others, waiters):
            if following := next(filter(self._has_place_for, lane.queues), None):
                self._waiters_in_a_row = self._waiters_in_a_row + 1 if following.is_waiter else 0
                self._take_place(following)
                lane.give_turn(following)
                return

    def _has_place_for(self, requester: Requester) -> bool:
        return self._free > 0 and self._held.get(requester.name, 0) < _PLACES_FOR_ONE

    def _take_place(self, requester: Requester) -> None:
        self._free -= 1
        self._held[requester.name] = self._held.get(requester.name, 0) + 1


class Ticket:
    """One request's place, which it gives up while it waits."""

    __slots__ = ("_admitted", "_control", "_entered_at", "_inside", "_requester")

    def __init__(self, control: AdmissionControl, requester: Requester) -> None:
        self._control, self._requester = control, requester
        self._inside = self._admitted = False

    def enter(self) -> None:
        if not self._inside:
            self._control.enter(self._requester, self._admitted)
            self._inside = self._admitted = True
            self._entered_at = time.monotonic()

    def leave(self) -> None:
        if self._inside:
            self._inside = False
            self._control.leave(self._requester, time.monotonic() - self._entered_at)

    def leave_to_wait(self, name: str) -> None:
        """It comes back as a waiter of that name."""
        self.leave()
        self._requester = Requester(name, is_waiter=True)

    @contextmanager
    def inside(self) -> Iterator[None]:
        self.enter()
        try:
            yield
        finally:
            self.leave()
