"""The connections of one process. Each is opened on first need, and dropped if it comes back in doubt."""

import queue
import time
from collections.abc import Callable

from psycopg.pq import TransactionStatus

from briscola.store.wire import Wire

_TRUSTED_SECONDS = 0.005  # a connection that answered this recently needs no check


class Pool:
    def __init__(self, size: int, open_wire: Callable[[], Wire]) -> None:
        self._size, self._open = size, open_wire
        self._idle: queue.LifoQueue[tuple[Wire | None, float]] = queue.LifoQueue()
        for _ in range(size):
            self._idle.put((None, 0.0))

    def take(self) -> Wire:
        wire, since = self._idle.get()
        if wire and (time.monotonic() - since < _TRUSTED_SECONDS or wire.still_open()):
            return wire
        try:
            if wire:
                wire.close()
            return self._open()
        except BaseException:
            self._idle.put((None, 0.0))
            raise

    def give_back(self, wire: Wire) -> None:
        if wire.status == TransactionStatus.IDLE:
            self._idle.put((wire, time.monotonic()))
        else:
            wire.close()
            self._idle.put((None, 0.0))

    def in_use(self) -> int:
        return self._size - self._idle.qsize()

    def close(self) -> None:
        for wire, _ in [self._idle.get() for _ in range(self._idle.qsize())]:
            if wire:
                wire.close()
            self._idle.put((None, 0.0))
