"""Sends NOTIFY after the commit, in batches.

Inside a move's transaction, NOTIFY would make all commits queue on one lock, and wake every replica's
listener once for each move. A wakeup is only a hint: if one is lost, a slow sweep makes up for it.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable

log = logging.getLogger(__name__)

# The gap between batches grows with their size: prompt when the service is quiet, and cheap when it is busy.
_GAP_PER_MESSAGE = 0.003
_LONGEST_GAP = 0.025
# Every listener wakes for every batch, so each of several busy processes sends less often, up to this many times.
_MOST_SLOWING = 2
_PAYLOAD_BYTES = 7000  # PostgreSQL allows 8000


class WakeupSender:
    def __init__(self, send: Callable[[list[tuple[str, str]]], None]) -> None:
        self._send = send
        self._pending: deque[tuple[str, str]] = deque()
        self._has_work, self._sending = threading.Event(), threading.Lock()
        self._closed = False
        self._sent = self._heard = 0.0  # lately
        threading.Thread(target=self._send_until_closed, daemon=True).start()

    def count_heard(self) -> None:
        """A message has come from any process, this one included."""
        self._heard += 1

    def add(self, wakeups: list[tuple[str, str]]) -> None:
        """Send at once after a quiet spell, and otherwise with the next batch."""
        if wakeups:
            self._pending.extend(wakeups)
            self._has_work.set()

    def close(self) -> None:
        """It returns once all has been sent, since a command may exit straight afterwards."""
        self._closed = True
        self._has_work.set()
        self._flush()

    def _flush(self) -> int:
        with self._sending:
            if pending := [self._pending.popleft() for _ in range(len(self._pending))]:
                try:
                    self._send(_batches(pending))
                except Exception:
                    log.exception("wakeups could not be sent")
        return len(pending)

    def _send_until_closed(self) -> None:
        while not self._closed:
            if count := self._flush():
                self._sent, self._heard = 0.9 * self._sent + count, 0.9 * self._heard
                slowing = min(max(self._heard / self._sent, 1), _MOST_SLOWING)
                time.sleep(min(count * _GAP_PER_MESSAGE, _LONGEST_GAP) * slowing)
            self._has_work.wait()
            self._has_work.clear()


def _batches(wakeups: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    full: list[tuple[str, str]] = []
    payloads: dict[str, str] = {}
    for channel, message in dict.fromkeys(wakeups):
        if len(payloads.get(channel, "")) > _PAYLOAD_BYTES:
            full.append((channel, payloads.pop(channel)))
        payloads[channel] = payloads.get(channel, "") + message + "\n"
    return [*full, *payloads.items()]
