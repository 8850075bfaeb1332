"""The log: one JSON object a line, on standard error."""

import atexit
import logging
import os
import stat
import sys
import time
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson
from gevent import monkey

MAX_QUEUED_LINES = 10_000

noted: ContextVar[dict[str, Any]] = ContextVar("noted")  # each request starts it afresh

_FLUSH_SECONDS = 1.0
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def _is_a_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(2).st_mode)
    except OSError:
        return False


class _Log:
    """A pipe blocks its writer when nobody reads it, so a thread of the operating system's own writes to one."""

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        """A forked process has neither its parent's thread nor its lines."""
        self.dropped = self._reported = self._queued = self._written = 0
        self._lines: Any = None
        self._to_file = _is_a_file()

    def write(self, line: bytes) -> None:
        if self._to_file:
            _write(line)
            return
        if self._lines is None:
            self._lines = monkey.get_original("queue", "SimpleQueue")()
            monkey.get_original("_thread", "start_new_thread")(self._write_queued, ())
        if self._lines.qsize() < MAX_QUEUED_LINES:
            self._queued += 1
            self._lines.put(line)
        else:
            self.dropped += 1

    def flush(self) -> None:
        give_up = time.monotonic() + _FLUSH_SECONDS
        while self._written < self._queued and time.monotonic() < give_up:
            monkey.get_original("time", "sleep")(0.005)

    def _write_queued(self) -> None:
        while True:
            _write(self._lines.get())
            if self._lines.empty() and (count := self.dropped - self._reported):
                self._reported += count
                _write(_encode("warning", "log lines were dropped", {"count": count}))
            self._written += 1


_log = _Log()
atexit.register(_log.flush)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_log.start_afresh)


def write_line(level: str, message: str, fields: dict[str, Any]) -> None:
    """It never blocks on a reader, and never fails."""
    _log.write(_encode(level, message, fields))


def note(**fields: str | bool | None) -> None:
    """Add ids or codes to the line of the request that is being served. Never a user's text."""
    noted.get({}).update(fields)


def request_id() -> str | None:
    return noted.get({}).get("request_id")


def lines_dropped() -> int:
    return _log.dropped


def _encode(level: str, message: str, fields: dict[str, Any]) -> bytes:
    line = {"at": datetime.now(UTC), "level": level, "message": message, **fields}
    return orjson.dumps(line, default=str, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def _write(line: bytes) -> None:
    with suppress(OSError):  # a closed log, or a full disk, must not fail a move
        os.write(2, line)


def describe(error: BaseException) -> dict[str, Any]:
    """An exception's type and frames. Not its message, which may quote a row, a card or a token."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": f"{type(error).__module__}.{type(error).__qualname__}",
        "sqlstate": getattr(getattr(error, "orig", error), "sqlstate", None),
        "frames": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
    }


class JsonLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info and record.exc_info[1]:
            fields |= describe(record.exc_info[1])
        write_line(record.levelname.lower(), record.getMessage(), {"logger": record.name, **fields})


def start_logging() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[JsonLines()], force=True)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: write_line("critical", "the process failed", describe(error))
