"""An HTTP client that costs little: ready-made bytes, raw sockets, one thread. Linux only."""

import gc
import heapq
import itertools
import select
import socket
from collections import deque
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any, Self

import orjson

OnReply = Callable[[int, bytes], None]  # the status, or 0 if the connection broke, and the whole reply

_PATIENCE_SECONDS = 120


def request(method: str, path: str, token: str = "", body: Any = None) -> bytes:
    content = b"" if body is None else orjson.dumps(body)
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost"]
    if token:
        lines.append(f"Authorization: Bearer {token}")
    if content:
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + content


def json_of(reply: bytes) -> Any:
    return orjson.loads(reply.partition(b"\r\n\r\n")[2])


class _Connection:
    __slots__ = ("idle", "on_bytes", "on_reply", "received", "socket")

    def __init__(self, port: int, idle: "deque[_Connection]") -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.idle, self.received = idle, b""
        self.on_reply: OnReply | None = None
        self.on_bytes: Callable[[bytes], bool] | None = None


class Wire:
    """Requests and timers. A request takes the connection that has idled longest, or opens one."""

    def __init__(self) -> None:
        self._poll = select.epoll()
        self._connections: dict[int, _Connection] = {}
        self._idle: dict[int, deque[_Connection]] = {}
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def __enter__(self) -> Self:
        gc.disable()  # a collection here would count as the server's latency
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._connections.values():
            connection.socket.close()
        self._poll.close()
        gc.enable()

    def send(self, port: int, message: bytes, on_reply: OnReply) -> None:
        idle = self._idle.get(port)
        connection = idle.popleft() if idle else self._open(port)
        connection.on_reply = on_reply
        connection.socket.sendall(message)

    def follow(self, port: int, message: bytes, on_bytes: Callable[[bytes], bool]) -> None:
        """For a stream. `on_bytes` is given each piece, or none at the end, and says whether to stay connected."""
        connection = self._open(port)
        connection.on_bytes = on_bytes
        connection.socket.sendall(message)

    def at(self, when: float, call: Callable[[], None]) -> None:
        heapq.heappush(self._timers, (when, next(self._order), call))

    def run_for(self, seconds: float) -> None:
        end = monotonic() + seconds
        self.at(end, lambda: None)
        self.run_until(lambda: monotonic() >= end)

    def run_until(self, done: Callable[[], object]) -> None:
        timers = self._timers
        while not done():
            if timers:
                # epoll rounds a timeout up to a millisecond, which would count as the server's latency.
                select.select([self._poll], [], [], max(0.0, timers[0][0] - monotonic()))
                ready = self._poll.poll(0)
            elif not (ready := self._poll.poll(_PATIENCE_SECONDS)):
                raise TimeoutError(f"no reply for {_PATIENCE_SECONDS} s")
            for descriptor, _ in ready:
                self._read(descriptor)
            now = monotonic()
            while timers and timers[0][0] <= now:
                heapq.heappop(timers)[2]()

    def _open(self, port: int) -> _Connection:
        connection = _Connection(port, self._idle.setdefault(port, deque()))
        self._connections[connection.socket.fileno()] = connection
        self._poll.register(connection.socket, select.EPOLLIN)
        return connection

    def _read(self, descriptor: int) -> None:
        connection = self._connections[descriptor]
        try:
            chunk = connection.socket.recv(65536)
        except ConnectionError:
            chunk = b""
        if connection.on_bytes:
            if not (connection.on_bytes(chunk) and chunk):
                self._connections.pop(descriptor).socket.close()
            return
        reply = connection.received + chunk
        body = reply.find(b"\r\n\r\n") + 4
        if chunk and (body < 4 or len(reply) < body + _content_length(reply, body)):
            connection.received = reply
            return
        on_reply, connection.on_reply, connection.received = connection.on_reply, None, b""
        if chunk and reply.find(b"Connection: close", 0, body) < 0:
            connection.idle.append(connection)
        else:
            self._connections.pop(descriptor).socket.close()
            if on_reply is None:
                connection.idle.remove(connection)
        if on_reply:
            on_reply(int(reply[9:12]) if chunk else 0, reply)


def _content_length(reply: bytes, body: int) -> int:
    start = reply.index(b"Content-Length:", 0, body) + 15
    return int(reply[start : reply.index(b"\r", start)])


def fetch_all(port: int, messages: Sequence[bytes], at_once: int = 8) -> list[Any]:
    """The JSON replies, in order. Every request has to succeed."""
    replies: dict[int, Any] = {}
    numbers = iter(range(len(messages)))

    def send_next() -> None:
        if (number := next(numbers, None)) is not None:
            wire.send(port, messages[number], lambda status, reply: keep(number, status, reply))

    def keep(number: int, status: int, reply: bytes) -> None:
        if not 200 <= status < 300:
            raise RuntimeError(f"{messages[number].splitlines()[0]!r} got {reply!r}")
        replies[number] = json_of(reply)
        send_next()

    with Wire() as wire:
        for _ in range(at_once):
            send_next()
        wire.run_until(lambda: len(replies) == len(messages))
    return [replies[number] for number in range(len(messages))]
