"""Making sure that what a write has read is as durable as what it has written.

A commit that is waiting for its standby becomes visible after a cancel or a restart. A repeat of that write finds
nothing left to do, and so commits nothing. But a standby receives commits in order, so any later commit that has
waited for it vouches for all that was visible before. Most writes end with one; `queries/confirmations.py`
adds one to the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import psycopg
from sqlalchemy import Engine, event

from briscola.errors import DatabaseUnavailable


@dataclass
class _Progress:
    confirmed: bool = True  # a commit that changed a row has followed the latest read
    wrote_in_transaction: bool = False
    wait_cancelled: bool = False


_progress: ContextVar[_Progress | None] = ContextVar("durability", default=None)


def listen(engine: Engine) -> None:
    event.listen(engine, "connect", lambda driver, _: driver.add_notice_handler(_note_notice))


def start_tracking() -> None:
    """From here on, in this thread or greenlet."""
    _progress.set(_Progress())


def stop_tracking() -> None:
    _progress.set(None)


def needs_confirming() -> bool:
    """Raises DatabaseUnavailable if a commit gave up waiting for its standby."""
    if (progress := _progress.get()) is None:
        return False
    if progress.wait_cancelled:
        raise DatabaseUnavailable("A commit's wait for its standby was cancelled.")
    return not progress.confirmed


@contextmanager
def tracking_transaction() -> Iterator[None]:
    """Around a transaction and its commit."""
    if progress := _progress.get():
        progress.wrote_in_transaction = False
    yield
    if progress:
        progress.confirmed = progress.wrote_in_transaction


def note_statement(wrote: bool, committed: bool) -> None:
    if progress := _progress.get():
        progress.wrote_in_transaction |= wrote
        progress.confirmed = wrote and committed


def _note_notice(notice: psycopg.errors.Diagnostic) -> None:
    """PostgreSQL reports such a commit as a success, with a warning whose text depends on its language."""
    if notice.source_function == "SyncRepWaitForLSN" and (progress := _progress.get()):
        progress.wait_cancelled = True
