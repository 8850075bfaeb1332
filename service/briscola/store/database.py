"""Connections and transactions. Outside `transaction()`, each statement commits by itself."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeAlias, cast

import gevent
import orjson
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.types.json import set_json_loads
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.pool import QueuePool

from briscola.config import Settings, SetupError
from briscola.store.announcer import Announcer
from briscola.store.query import Query

Row: TypeAlias = tuple[Any, ...]
Connection: TypeAlias = psycopg.Connection[Row]

log = logging.getLogger(__name__)

_NOW = Query("SELECT clock_timestamp()")
# The limits keep a frozen replica from holding locks that the others need.
_BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '4s';"
    " SET LOCAL idle_in_transaction_session_timeout = '5s'"
)
_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
    PoolTimeout,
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


def connect(url: str, prepare: bool = False) -> Connection:
    connection = psycopg.connect(
        driver_url(url),
        autocommit=True,
        prepare_threshold=0 if prepare else None,
        connect_timeout=4,
        client_encoding="utf8",
        fallback_application_name="briscola",
        keepalives_idle=10,
        keepalives_interval=5,
    )
    set_json_loads(orjson.loads, connection)
    connection.execute("SET TIME ZONE 'UTC'; SET DateStyle = ISO", prepare=False)
    return connection


class Session:
    """One connection, for the length of one use case."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._cursor = connection.cursor()
        self.announcements: list[tuple[str, str]] = []

    def run(self, query: Query, /, **params: Any) -> int:
        """The number of rows affected."""
        return self._cursor.execute(query.sql, params).rowcount

    def one(self, query: Query, /, **params: Any) -> Row | None:
        return self._cursor.execute(query.sql, params).fetchone()

    def all(self, query: Query, /, **params: Any) -> list[Row]:
        return self._cursor.execute(query.sql, params).fetchall()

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
        pgconn = self._connection.pgconn
        if pgconn.transaction_status != TransactionStatus.IDLE:
            yield
            return
        announced = len(self.announcements)
        self._cursor.execute(_BEGIN, prepare=False)
        try:
            yield
        except BaseException:
            del self.announcements[announced:]
            if pgconn.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                self._cursor.execute("ROLLBACK", prepare=False)
            raise
        self._cursor.execute("COMMIT", prepare=False)


class Database:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.database_timeout_seconds
        # A direct URL means that the ordinary one goes through a pooler, where prepared statements get lost.
        prepare = not settings.direct_database_url
        self._pool = QueuePool(
            lambda: connect(settings.database_url, prepare),  # type: ignore[arg-type]
            pool_size=settings.pool_size,
            max_overflow=0,
            timeout=self._timeout,
            use_lifo=True,
            reset_on_return=None,
        )
        self._announcer = Announcer(self._notify)

    @contextmanager
    def session(self, patient: bool = False) -> Iterator[Session]:
        """Raises Unavailable when the database fails, or is slow and the caller is not `patient`."""
        limit = None if patient else self._timeout
        try:
            with (
                gevent.Timeout(limit, Unavailable("The database did not answer in time.")),
                self._lease() as held,
            ):
                session = Session(held)
                try:
                    yield session
                finally:
                    self._announcer.add(session.announcements)
        except _OUTAGES as error:
            raise Unavailable(f"{type(error).__name__}: {str(error).partition(chr(10))[0]}") from None

    def connections_in_use(self) -> int:
        return self._pool.checkedout()

    def close(self) -> None:
        self._announcer.flush()
        self._pool.dispose()

    @contextmanager
    def _lease(self) -> Iterator[Connection]:
        while True:
            lease = self._pool.connect()
            connection = cast(Connection, lease.dbapi_connection)
            if _still_open(connection):
                break
            lease.invalidate()
        try:
            yield connection
        finally:
            if connection.pgconn.transaction_status == TransactionStatus.IDLE:
                lease.close()
            else:
                lease.invalidate()

    def _notify(self, channels: list[str], payloads: list[str]) -> None:
        try:
            with self.session() as session:
                session.run(Announcer.NOTIFY, channels=channels, payloads=payloads)
        except Unavailable as error:
            log.warning(
                "news was not announced; the listeners' sweep will find it", extra={"cause": str(error)}
            )


def _still_open(connection: Connection) -> bool:
    """Notice, with no round trip, that the server hung up on an idle connection."""
    try:
        connection.pgconn.consume_input()  # its goodbye, if any
        connection.pgconn.consume_input()  # then the end of the stream
    except psycopg.OperationalError:
        return False
    return True
