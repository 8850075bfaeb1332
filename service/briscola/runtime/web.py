"""The gunicorn master. It imports none of the application, which each worker loads once gevent has patched it."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from briscola.config import Settings
from briscola.runtime import lifeline
from briscola.runtime.web_worker import MAX_HEADERS, MAX_LINE_BYTES, Worker

BACKLOG = 4096


def gunicorn_options(settings: Settings, bind: str, workers: int) -> dict[str, Any]:
    return {
        "bind": bind,
        "workers": workers,
        "worker_class": Worker,
        "worker_connections": settings.max_connections,
        "backlog": BACKLOG,
        "keepalive": max(1, round(settings.read_timeout_seconds)),  # also the time allowed for the headers
        "graceful_timeout": 8,
        "limit_request_line": MAX_LINE_BYTES,
        "limit_request_field_size": MAX_LINE_BYTES,
        "limit_request_fields": MAX_HEADERS,
        "forwarded_allow_ips": "",  # the application judges proxies, by BRISCOLA_TRUSTED_PROXIES
        "control_socket_disable": True,
        "loglevel": "warning",
        "child_exit": _forget_gauges,
    }


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, Any]) -> None:
        self.settings, self._options = settings, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from briscola.app import Application

        application = Application(self.settings)
        gc.freeze()  # what is loaded lives for ever, and need not be scanned again
        # A full collection walks every waiter, and stalls them all. Requests leave almost no cycles, so it can be rare.
        gc.set_threshold(700, 10, 300)
        return application

    def run(self) -> None:
        master = _Master(self)
        errors = logging.getLogger("gunicorn.error")
        errors.handlers, errors.propagate = [], True
        master.run()


class _Master(Arbiter):  # type: ignore[misc]
    def handle_int(self) -> None:
        self.handle_term()  # Ctrl-C is a graceful stop too


def _forget_gauges(_: Arbiter, worker: Worker) -> None:
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        for file in Path(folder).glob(f"gauge_live*_{worker.pid}.db"):
            file.unlink(missing_ok=True)


def main(descriptor: str, workers: str) -> None:
    lifeline.attach()
    settings = Settings.from_env()
    Server(settings, gunicorn_options(settings, f"fd://{descriptor}", int(workers))).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
