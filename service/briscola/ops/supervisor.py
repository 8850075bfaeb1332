"""`briscola serve` and `briscola worker`: start the parts, restart any that dies, and stop them in order."""

import errno
import http.client
import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial

from briscola import telemetry
from briscola.config import Settings
from briscola.db.embedded.server import PrivatePostgres
from briscola.db.migrate import connect_or_explain
from briscola.errors import SetupError
from briscola.ops import container, database, lifeline
from briscola.ops.gunicorn_config import backlog

log = logging.getLogger(__name__)

_GUNICORN = ("gunicorn", "--config=python:briscola.ops.gunicorn_config")
_TICK_SECONDS = 0.05
_RESTART_GAP_SECONDS = 1.0
_STOP_SECONDS = 12.0
_PORT_PATIENCE_SECONDS = 1.5  # the workers of a killed run need a moment to let go of it


class _Child:
    def __init__(
        self, part: str, module: Sequence[str], environment: dict[str, str], keep: Sequence[int] = ()
    ) -> None:
        self._launch = partial(
            subprocess.Popen,
            [sys.executable, "-P", "-m", *module],
            stdin=subprocess.PIPE,
            env=environment | {lifeline.SUPERVISED: "1"},
            pass_fds=keep,
            start_new_session=True,  # out of reach of Ctrl-C, on which gunicorn would drop its requests
        )
        self._part = part
        self.process, self._started = self._launch(), time.monotonic()

    def revive(self) -> None:
        if self.process.poll() is not None and time.monotonic() > self._started + _RESTART_GAP_SECONDS:
            log.error(
                "a process died and is restarted",
                extra={"part": self._part, "exit": self.process.returncode},
            )
            self.wait()
            self.process, self._started = self._launch(), time.monotonic()

    def wait(self) -> None:
        with self.process:
            try:
                self.process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self.process.kill()


def run(settings: Settings, address: tuple[str, int] | None, workers: int, background: bool) -> None:
    """With no `address`, there is only the background work."""
    telemetry.start_logging()
    stopping = _watch_for_stop()
    scratch = container.temporary_folder() if address else None
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(*address)) if address else None
        settings, private = stack.enter_context(database.migrated(settings))
        if settings.direct_database_url:
            connect_or_explain(settings.database_url, to_coordinator=False).close()
        environment = os.environ | {
            "BRISCOLA_DATABASE_URL": settings.database_url,
            "BRISCOLA_DIRECT_DATABASE_URL": settings.direct_database_url,
        }
        children: list[_Child] = []
        if listener:
            counters = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="briscola-metrics-", dir=scratch)
            )
            counting = environment | {"PROMETHEUS_MULTIPROC_DIR": counters}
            gunicorn = (*_GUNICORN, f"--bind=fd://{listener.fileno()}", f"--workers={workers}")
            children.append(_Child("web", gunicorn, counting, [listener.fileno()]))
        stack.callback(_stop, children, listener)
        if background:
            children.append(_Child("background", ["briscola.ops.background"], environment))

        while listener and not stopping() and not _answers(listener):
            if children[0].process.poll() is not None:
                raise SetupError("The web server did not start: the log above says why.")
        if not stopping():
            _greet(settings, private, listener)
        while not stopping():
            for child in children:
                child.revive()
            if private:
                _revive(private)
            time.sleep(_TICK_SECONDS * 2)


def _watch_for_stop() -> Callable[[], bool]:
    received: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respects nohup
            signal.signal(number, lambda number, _: received.append(number))
    return lambda: bool(received)


def _listen(host: str, port: int) -> socket.socket:
    give_up = time.monotonic() + _PORT_PATIENCE_SECONDS
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    while True:
        try:
            return socket.create_server(
                (host, port), family=family, backlog=backlog, dualstack_ipv6=host == "::"
            )
        except (OSError, TypeError, ValueError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
                raise SetupError(
                    f"Cannot listen on {host!r}, port {port} ({cause}): check --host and --port."
                ) from None
            if time.monotonic() > give_up:
                raise SetupError(
                    f"Port {port} is in use: stop what is using it, or choose another with --port."
                ) from None
            time.sleep(_TICK_SECONDS)


def _own_address(listener: socket.socket) -> tuple[str, int]:
    host, port = listener.getsockname()[:2]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def _answers(listener: socket.socket) -> bool:
    with (
        suppress(OSError),
        closing(http.client.HTTPConnection(*_own_address(listener), timeout=2)) as connection,
    ):
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False


def _greet(settings: Settings, private: PrivatePostgres | None, listener: socket.socket | None) -> None:
    place = (
        f"a private PostgreSQL in {private.folder}" if private else "the database of BRISCOLA_DATABASE_URL"
    )
    print(f"Games are kept in {place}.")
    if listener:
        host, port = _own_address(listener)
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        container.note_address(url)
        print(
            f"Briscola is ready at {url} (the API reference is at {url}/docs). Ctrl-C stops it.", flush=True
        )
    else:
        container.note_address("")
        print("The worker is running. Ctrl-C stops it.", flush=True)


def _revive(private: PrivatePostgres) -> None:
    try:
        private.revive()
    except (SetupError, OSError) as error:
        log.error("the private PostgreSQL is down", extra={"cause": str(error)})
        time.sleep(_RESTART_GAP_SECONDS)


def _stop(children: list[_Child], listener: socket.socket | None) -> None:
    if listener:
        listener.close()  # so that callers are refused, not queued, once the workers let go too
    for child in children:
        child.process.terminate()
    for child in children:
        child.wait()
