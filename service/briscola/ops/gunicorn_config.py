"""Settings and hooks for gunicorn: `gunicorn -c python:briscola.ops.gunicorn_config`.

The master reads this, so it imports none of the application, which each worker loads once gevent has patched it.
"""

import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import gevent
from gevent.server import StreamServer
from gunicorn.http import errors

from briscola.config import Settings
from briscola.errors import Refusal
from briscola.ops import lifeline

MAX_LINE_BYTES = 8190
MAX_HEADERS = 100
FRAMING_BYTES = 1024  # so that a body at the limit can still be sent in chunks
_ACCEPTED_AT_ONCE = 8
_UNREAD_MILLISECONDS = 60_000
_LINGER_SECONDS, _LINGER_READS, _LINGER_READ_BYTES = 1.0, 256, 128 << 10
_settings = Settings.from_env()
_under_way: set[Any] = set()

wsgi_app = "briscola.app:create_app()"
worker_class = "gevent"
worker_connections = _settings.max_connections
backlog = 4096
keepalive = max(
    1, round(_settings.read_timeout_seconds)
)  # the time for the headers: see `_await_next_request`
graceful_timeout = 8
limit_request_line = limit_request_field_size = MAX_LINE_BYTES
limit_request_fields = MAX_HEADERS
forwarded_allow_ips = ""  # the application judges proxies, by BRISCOLA_TRUSTED_PROXIES
control_socket_disable = True
loglevel = "warning"


def on_starting(_arbiter: Any) -> None:
    lifeline.attach()
    own_log = logging.getLogger("gunicorn.error")
    own_log.handlers, own_log.propagate = [], True


def post_worker_init(worker: Any) -> None:
    gc.freeze()  # what is loaded lives for ever, and need not be scanned again
    # A full collection walks every waiter, and stalls them all. Requests leave almost no cycles, so it can be rare.
    gc.set_threshold(10_000, 10, 30)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # cuts off a client that stops reading, or has vanished
        for listener in worker.sockets:
            with suppress(OSError):  # a Unix socket has no such option
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MILLISECONDS)
    # With several workers, gunicorn would accept one connection for each turn of a busy loop. The rest would wait
    # in the kernel, where admission control cannot refuse them.
    worker.cfg.set("workers", 1)
    StreamServer.max_accept = _ACCEPTED_AT_ONCE
    gevent.signal_handler(signal.SIGTERM, _stop, worker)
    # gunicorn has no hook for this. Its own reply is HTML, and its log line quotes the request, token and all.
    worker.handle_error = lambda _request, client, _address, error: _refuse_broken_http(worker, client, error)


def pre_request(_worker: Any, request: Any) -> None:
    _under_way.add(request)
    for name, value in request.headers:
        if name == "TRANSFER-ENCODING":
            request.force_close()  # or gunicorn would read to its end a body that may have none
            _limit_bytes_read(request.unreader, _settings.max_body_bytes)
        elif name == "CONTENT-LENGTH" and int(value) > _settings.max_body_bytes:
            request.force_close()


def post_request(_worker: Any, request: Any, environ: dict[str, Any], response: Any) -> None:
    _under_way.discard(request)
    if not (response and response.headers_sent):
        return
    if not (response.should_close() or sys.exception()):  # a reply may have failed midway
        _await_next_request(request)
    elif response.status_code >= 400:
        _close_politely(environ["gunicorn.socket"])


def _limit_bytes_read(unreader: Any, most: int) -> None:
    """The application sees only what the chunks hold, and not their size lines or the trailers."""
    receive, early = unreader.chunk, unreader.take_buffered()
    unreader.unread(early)
    left = most + FRAMING_BYTES - len(early)

    def counted(*arguments: Any) -> bytes:
        nonlocal left
        data: bytes = receive(*arguments)
        if (left := left - len(data)) < 0:
            raise Refusal(
                "too_large", f"With its chunks' framing, the body is over the limit of {most} bytes."
            )
        return data

    unreader.chunk = counted


def _await_next_request(request: Any) -> None:
    """gunicorn has one timeout for idling and for the headers, but only the first must outlast a load balancer's."""
    with suppress(OSError), gevent.Timeout(_settings.idle_seconds, TimeoutError):
        request.unreader.unread(request.unreader.read())
        return
    request.force_close()


def _close_politely(client: socket.socket) -> None:
    """Lets a client that is still sending read its refusal. gunicorn's own version would hold up other requests."""
    with suppress(OSError), gevent.Timeout(_LINGER_SECONDS, TimeoutError):
        client.shutdown(socket.SHUT_WR)
        for _ in range(_LINGER_READS):
            if not client.recv(_LINGER_READ_BYTES):
                break
            gevent.sleep(0.001)
    client.close()


def child_exit(_arbiter: Any, worker: Any) -> None:
    from prometheus_client import multiprocess

    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.mark_process_dead(worker.pid)


def _stop(worker: Any) -> None:
    """gunicorn alone would sit out its whole graceful timeout for every waiter and idle connection."""
    from briscola.api import extension

    worker.handle_exit(signal.SIGTERM, None)
    briscola = extension.of(worker.wsgi)
    briscola.subscriptions.release_all()
    while _under_way:
        gevent.sleep(0.02)
    briscola.close()
    os.kill(os.getpid(), signal.SIGQUIT)


def _refuse_broken_http(worker: Any, client: socket.socket, error: BaseException) -> None:
    from briscola.api.hooks import refuse_unrouted

    if isinstance(error, errors.LimitRequestLine | errors.LimitRequestHeaders):
        detail = (
            f"Send at most {MAX_HEADERS} headers, and at most {MAX_LINE_BYTES} bytes in the URL or in one."
        )
        error = Refusal("too_large", detail)
    elif isinstance(error, errors.ParseException):
        error = Refusal("malformed_request", f"This is not valid HTTP/1.1 ({type(error).__name__}).")
    elif not isinstance(error, Exception):
        return  # the process is stopping
    reply = refuse_unrouted(worker.wsgi, error)
    head = f"HTTP/1.1 {reply.status}\r\nConnection: close\r\n{reply.headers}"
    with suppress(OSError):
        client.sendall(head.encode("latin-1") + reply.get_data())
        _close_politely(client)
