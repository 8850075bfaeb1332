"""Connections and transactions. Outside `transaction()`, each statement commits by itself."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, cast

import gevent
import orjson
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.types.json import set_json_loads

from briscola.config import Settings, SetupError
from briscola.store.announcer import Announcer
from briscola.store.pool import Pool
from briscola.store.query import Query
from briscola.store.wire import Connection as Connection
from briscola.store.wire import Row as Row
from briscola.store.wire import Wire

log = logging.getLogger(__name__)

_NOW = Query("SELECT clock_timestamp()")
# The limits keep a frozen replica from holding locks that the others need.
_BEGIN = (
    b"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '4s';"
    b" SET LOCAL idle_in_transaction_session_timeout = '5s'"
)
# Every statement is a walk along indexes. Saying so lets each be planned once, and keeps a plan that was
# made while the tables were tiny from scanning them when they are not.
_PLAN_ONCE = """
    SET plan_cache_mode = force_generic_plan; SET jit = off; SET max_parallel_workers_per_gather = 0;
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off
"""
# A backend that waits for a lock does not notice that we have timed out and gone, and such would pile up.
_GIVE_UP_ON_LOCKS = "SET lock_timeout = '4s'"
_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
)


class Unavailable(Exception):
    """The database is down, frozen, full or too busy. A write may or may not have been committed."""


def driver_url(url: str) -> str:
    """The URL as libpq reads it."""
    plain, found = re.subn(r"(?i)^postgres(ql)?(\+psycopg)?://", "postgresql://", url)
    if not found:
        raise SetupError(
            "The database URL must start with postgres://, postgresql:// or postgresql+psycopg://."
        )
    try:
        conninfo_to_dict(plain)
    except psycopg.Error:
        # libpq's own message would repeat the password.
        raise SetupError(
            "The database URL cannot be read: percent-encode any special characters in it."
        ) from None
    return plain


def connect(url: str) -> Connection:
    connection = psycopg.connect(
        driver_url(url),
        autocommit=True,
        prepare_threshold=None,
        connect_timeout=4,
        client_encoding="utf8",
        fallback_application_name="briscola",
        keepalives_idle=10,
        keepalives_interval=5,
    )
    set_json_loads(orjson.loads, connection)
    connection.execute("SET TIME ZONE 'UTC'")
    return connection


def is_pooled(connection: Connection) -> bool:
    """Whether a pooler such as PgBouncer is in between: it makes up the process id that it reports."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,)


def _open_wire(url: str) -> Wire:
    connection = connect(url)
    if is_pooled(connection):
        return Wire(connection)  # the next statement may run on another connection, so nothing can be kept
    connection.execute(_PLAN_ONCE)
    connection.execute(_GIVE_UP_ON_LOCKS)
    return Wire(connection, prepare=True)


class Session:
    """One connection, for the length of one use case."""

    def __init__(self, wire: Wire | Connection) -> None:
        self._wire = wire if isinstance(wire, Wire) else Wire(wire)
        self.announcements: list[tuple[str, str]] = []

    def run(self, query: Query, /, **params: Any) -> int:
        """The number of rows affected."""
        return self._wire.execute(query, params).command_tuples or 0

    def one(self, query: Query, /, **params: Any) -> Row | None:
        rows = self._wire.rows(query, params)
        return rows[0] if rows else None

    def all(self, query: Query, /, **params: Any) -> list[Row]:
        return self._wire.rows(query, params)

    def value(self, query: Query, /, **params: Any) -> Any:
        row = self.one(query, **params)
        return None if row is None else row[0]

    def now(self) -> datetime:
        return cast(datetime, self.value(_NOW))

    def announce(self, channel: str, message: str = "") -> None:
        """Tell the listeners, once what this session has written is committed."""
        self.announcements.append((channel, message))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside commits together. An inner block is simply part of the outer one."""
        if self._wire.status != TransactionStatus.IDLE:
            yield
            return
        announced = len(self.announcements)
        self._wire.command(_BEGIN)
        try:
            yield
        except BaseException:
            del self.announcements[announced:]
            if self._wire.status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                self._wire.command(b"ROLLBACK")
            raise
        self._wire.command(b"COMMIT")


class Database:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.database_timeout_seconds
        self._pool = Pool(settings.pool_size, lambda: _open_wire(settings.database_url))
        self._announcer = Announcer(self._notify)

    @contextmanager
    def session(self, patient: bool = False) -> Iterator[Session]:
        """Raises Unavailable when the database fails, or is slow and the caller is not `patient`."""
        timeout = gevent.Timeout(None if patient else self._timeout)
        timeout.start()
        try:
            wire = self._pool.take()
            session = Session(wire)
            try:
                yield session
            except psycopg.errors.ReadOnlySqlTransaction:
                wire.close()  # it may be to a standby, and would stay so after a failover
                raise
            finally:
                self._pool.give_back(wire)
                self._announcer.add(session.announcements)
        except gevent.Timeout as fired:
            if fired is not timeout:
                raise
            raise Unavailable("The database did not answer in time.") from None
        except _OUTAGES as error:
            raise Unavailable(f"{type(error).__name__}: {str(error).partition(chr(10))[0]}") from None
        finally:
            timeout.close()

    def connections_in_use(self) -> int:
        return self._pool.in_use()

    def close(self) -> None:
        self._announcer.flush()
        self._pool.close()

    def _notify(self, channels: list[str], payloads: list[str]) -> None:
        try:
            with self.session() as session:
                session.run(Announcer.NOTIFY, channels=channels, payloads=payloads)
        except Unavailable as error:
            log.warning(
                "news was not announced; the listeners' sweep will find it", extra={"cause": str(error)}
            )
