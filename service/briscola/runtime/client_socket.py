"""A client's connection, which can take neither the whole process nor, under overload, the time of admitted work."""

import socket
from typing import Protocol

import gevent.socket
from gevent.lock import Semaphore

_BYTES_A_TURN = 2048
# An admitted request gets one step for each turn of the loop. Under overload, so many new ones are read in a turn.
_NEWCOMERS_A_TURN = 32


class Shedder(Protocol):
    def overloaded(self) -> bool: ...
    def refusal(self, received: bytes, address: str) -> bytes | None: ...


def new_turnstile() -> Semaphore:
    return Semaphore(_NEWCOMERS_A_TURN)


class ClientSocket(gevent.socket.socket):
    def __init__(
        self, accepted: socket.socket, address: str, shedder: Shedder | None, turnstile: Semaphore
    ) -> None:
        super().__init__(accepted.family, accepted.type, fileno=accepted.detach())
        self._address, self._shedder, self._turnstile = address, shedder, turnstile
        self.between_requests = True

    def recv(self, size: int, flags: int = 0) -> bytes:
        size = min(size, _BYTES_A_TURN)
        may_refuse, self.between_requests = self.between_requests, False
        while True:
            self._take_turn()  # gevent alone would switch only if the read blocked, which a client can prevent
            if not (may_refuse and self._shedder and self._shedder.overloaded()):
                return super().recv(size, flags)
            with self._turnstile:
                self._take_turn()
            received = super().recv(size, flags)
            refusal = self._shedder.refusal(received, self._address)
            if refusal is None:
                return received
            self.sendall(refusal)

    def stop_reading(self) -> None:
        """Gevent's own `shutdown` would raise an error in the reader, where this gives it the end of the stream."""
        self._sock.shutdown(socket.SHUT_RD)  # type: ignore[attr-defined]

    def _take_turn(self) -> None:
        self._wait(self._read_event)  # type: ignore[attr-defined]
