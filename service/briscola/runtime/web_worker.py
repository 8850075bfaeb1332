"""Gunicorn's gevent worker, with a prompt graceful stop and errors in the API's own form."""

import logging
import signal
import socket
from contextlib import suppress
from typing import Any

import gevent
from gevent.event import Event
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn import util
from gunicorn.http import errors
from gunicorn.workers.ggevent import GeventWorker

from briscola.runtime.client_socket import ClientSocket, new_turnstile

log = logging.getLogger(__name__)

MAX_LINE_BYTES = 8190
MAX_HEADERS = 100
_UNREAD_MILLISECONDS = 60_000
_LINGER = {"timeout": 1.0, "max_drain": 32 << 20}  # lets a client that is still sending read its refusal


class Worker(GeventWorker):  # type: ignore[misc]
    alive: bool

    def run(self) -> None:
        self._idle: set[ClientSocket] = set()
        stopping = Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            gevent.signal_handler(number, stopping.set)
        (listener,) = self.sockets
        listener.setblocking(True)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # cuts off a client that stops reading, or has vanished
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MILLISECONDS)
        connections, turnstile = Pool(self.worker_connections), new_turnstile()

        def accepted(client: socket.socket, address: Any) -> None:
            # One at a time spreads a few connections over the workers. A crowd must come in faster,
            # or it would queue in the kernel, where the gate can neither be fair to it nor refuse it.
            server.max_accept = min(1 + len(connections) // 8, 100)
            self.handle(listener, ClientSocket(client, address[0], self.wsgi.shedder, turnstile), address)

        server = StreamServer(listener, handle=accepted, spawn=connections)
        server.max_accept = 1
        server.start()
        while self.alive and not stopping.wait(1.0):
            self.notify()

        self.alive = False
        server.close()
        for client in self._idle:
            with suppress(OSError):
                client.stop_reading()
        self.wsgi.release_waiters()
        connections.join(self.cfg.graceful_timeout - 1)
        self.wsgi.close()

    def handle(self, listener: socket.socket, client: ClientSocket, address: Any) -> None:
        self._idle.add(client)
        try:
            super().handle(listener, client, address)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, request: Any, client: ClientSocket, address: Any) -> None:
        self._idle.discard(client)
        client.between_requests = False
        try:
            super().handle_request(listener_name, request, client, address)
        except StopIteration:
            util.close_graceful(client, **_LINGER)
            raise
        if not self.alive:
            raise StopIteration
        client.between_requests = True
        self._idle.add(client)

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: BaseException) -> None:
        """Gunicorn's own would answer in HTML, and log the raw request, token and all."""
        from briscola.api import edge, problems
        from briscola.games.errors import Refusal

        request_id = edge.new_request_id()
        if isinstance(error, errors.LimitRequestLine | errors.LimitRequestHeaders):
            detail = f"Send at most {MAX_HEADERS} headers, and at most {MAX_LINE_BYTES} bytes in the URL or in one."
            refusal = Refusal("too_large", detail)
        elif isinstance(error, errors.ParseException):
            refusal = Refusal("malformed_request", f"This is not valid HTTP/1.1 ({type(error).__name__}).")
        else:
            log.error("the connection failed", exc_info=error, extra={"request_id": request_id})
            refusal = Refusal("internal_error", "The service failed. Try again.", request_id=request_id)
        status, headers, body = problems.render(refusal).parts
        headers += [
            *edge.common_headers(self.app.settings, None),
            ("X-Request-Id", request_id),
            ("Connection", "close"),
        ]
        edge.record(request_id, "other", "other", status[:3], waits=False, seconds=0.0)
        head = [f"HTTP/1.1 {status}", *map(": ".join, headers)]
        with suppress(OSError):
            client.sendall("\r\n".join(head).encode() + b"\r\n\r\n" + body)
            util.close_graceful(client, **_LINGER)
