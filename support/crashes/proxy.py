"""A loopback proxy that can cut connections, freeze them, and catch a reply on its way back."""

import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from psycopg.conninfo import conninfo_to_dict


class _Trap:
    def __init__(self, pattern: bytes) -> None:
        self.pattern = re.compile(pattern)
        self.sprung, self.released = threading.Event(), threading.Event()


class Proxy:
    """`upstream` is a loopback port, or the path of a Unix socket. Use it in `with`."""

    def __init__(self, upstream: int | str) -> None:
        self._upstream = upstream
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.port: int = self._listener.getsockname()[1]
        self.held = 0  # how many chunks have met a freeze
        self._clients: set[socket.socket] = set()
        self._refusing = False
        self._flowing = threading.Event()
        self._flowing.set()
        self._trap: _Trap | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        _hang_up(self._listener)
        self._listener.close()
        self.cut()

    def cut(self) -> int:
        """Hang up on every connection, and say how many there were."""
        clients = list(self._clients)
        _hang_up(*clients)
        return len(clients)

    @contextmanager
    def severed(self) -> Iterator[int]:
        """Cut, and refuse new connections too."""
        self._refusing = True
        try:
            yield self.cut()
        finally:
            self._refusing = False

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Nothing passes either way, not even a hang-up. What was sent meanwhile arrives afterwards."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    @contextmanager
    def dropping(self, pattern: bytes, patience: float) -> Iterator[bool]:
        """Hold the next reply that matches while the block runs, then drop it with its connection.

        Yields False if there was none within `patience` seconds.
        """
        trap = self._trap = _Trap(pattern)
        trap.sprung.wait(patience)
        with self._lock:
            self._trap = None
        try:
            yield trap.sprung.is_set()
        finally:
            trap.released.set()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=(self._listener.accept()[0],), daemon=True).start()

    def _relay(self, client: socket.socket) -> None:
        with suppress(OSError), client, self._dial() as server:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._clients.add(client)
            if not self._refusing:
                replies = threading.Thread(target=self._pump, args=(server, client, True), daemon=True)
                replies.start()
                self._pump(client, server, False)
                replies.join()
        self._clients.discard(client)

    def _dial(self) -> socket.socket:
        local = isinstance(self._upstream, str)
        server = socket.socket(socket.AF_UNIX if local else socket.AF_INET)
        try:
            server.connect(self._upstream if local else ("127.0.0.1", self._upstream))
        except OSError:
            server.close()
            raise
        if not local:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server

    def _pump(self, source: socket.socket, sink: socket.socket, replies: bool) -> None:
        with suppress(OSError):
            while chunk := source.recv(65536):
                if not self._flowing.is_set():
                    self.held += 1
                    self._flowing.wait()
                if replies and (trap := self._spring(chunk)):
                    trap.released.wait()
                    break
                sink.sendall(chunk)
        self._flowing.wait()
        _hang_up(source, sink)

    def _spring(self, chunk: bytes) -> _Trap | None:
        with self._lock:
            trap = self._trap
            if trap is None or not trap.pattern.search(chunk):
                return None
            self._trap = None
            trap.sprung.set()
            return trap


class DatabaseProxy(Proxy):
    """In front of a PostgreSQL on this machine. `url` reaches the same database through it."""

    def __init__(self, database_url: str) -> None:
        parts = conninfo_to_dict(database_url)
        host, port = str(parts["host"]), int(str(parts["port"]))
        super().__init__(f"{host}/.s.PGSQL.{port}" if host.startswith("/") else port)
        self.url = f"postgresql://{parts['user']}@127.0.0.1:{self.port}/{parts['dbname']}?sslmode=disable"


def _hang_up(*sockets: socket.socket) -> None:
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
