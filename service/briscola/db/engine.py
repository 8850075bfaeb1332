"""The SQLAlchemy engine and its pool. Outside `transaction()`, each statement commits by itself."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any, cast

import gevent
import orjson
import psycopg
import sqlalchemy
from sqlalchemy import Connection as Connection
from sqlalchemy import Engine, NullPool, QueuePool, event, exc, func, select

from briscola.config import Settings
from briscola.db import connecting, durability, wakeups
from briscola.db.citus import coordinator, nodes
from briscola.db.tables.base import Time
from briscola.db.wakeup_sender import WakeupSender
from briscola.errors import DatabaseUnavailable

log = logging.getLogger(__name__)

CLOCK = func.clock_timestamp(type_=Time)

_FULL_SECONDS = 10.0
# These keep a frozen replica from holding locks that the others need.
_LIMIT_TRANSACTION = select(
    func.set_config("lock_timeout", connecting.LOCK_TIMEOUT, True),
    func.set_config("idle_in_transaction_session_timeout", f"{connecting.IDLE_SECONDS}s", True),
    nodes.IN_SEQUENCE,
)
_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
)


def create_engine(
    url: str, pool_size: int | None = None, budget_seconds: float = math.inf, to_coordinator: bool = False
) -> Engine:
    """With no `pool_size`, each connection is opened for one use. `budget_seconds` is when its user gives up.

    With `to_coordinator`, a `url` that leads to a Citus worker serves only to ask where its coordinator is.
    """
    connector = connecting.Connector(url, budget_seconds, to_coordinator)
    pooling: dict[str, Any] = {"pool_size": pool_size, "max_overflow": 0, "pool_use_lifo": True}
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        connect_args={"client_encoding": "utf8", "prepare_threshold": None},
        # A move is two statements. BEGIN, COMMIT and a rollback on return would each be one more round trip.
        isolation_level="AUTOCOMMIT",
        skip_autocommit_rollback=True,
        hide_parameters=True,
        use_native_hstore=False,
        json_serializer=orjson.dumps,
        json_deserializer=orjson.loads,
        **(pooling if pool_size else {"poolclass": NullPool}),
    )
    event.listen(engine, "do_connect", connector.connect)
    # The dialect's events, since any listener for a connection's slows every checkout and statement.
    event.listen(engine, "do_execute", partial(_execute, "execute"))
    event.listen(engine, "do_executemany", partial(_execute, "executemany"))
    if pool_size:
        event.listen(engine, "connect", partial(connecting.set_up_for_reuse, budget_seconds + 1))
        event.listen(engine, "checkout", connecting.drop_if_closed)
        event.listen(engine, "handle_error", connector.abandon)
    return engine


def _execute(method: str, cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
    getattr(cursor, method)(statement, parameters)
    wrote = (context.isinsert or context.isupdate or context.isdelete) and cursor.rowcount > 0
    durability.note_statement(wrote, committed=cursor.connection.autocommit)
    return True


def is_behind_pooler(connection: Connection) -> bool:
    return bool(connection.info["behind_pooler"])


def driver_of(connection: Connection) -> psycopg.Connection[Any]:
    """For what only the driver can do, such as COPY and waiting for NOTIFY."""
    driver: psycopg.Connection[Any] | None = connection.connection.driver_connection
    assert driver
    return driver


def database_time(connection: Connection) -> datetime:
    return connection.execute(select(CLOCK)).scalar_one()


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    """Everything inside commits together. An inner block is simply part of the outer one."""
    if (info := connection.info).get("in_transaction"):
        yield
        return
    connection.commit()  # SQLAlchemy begins by itself even in autocommit, where nothing is sent
    connection.execution_options(isolation_level="READ COMMITTED")
    info["in_transaction"] = True
    try:
        with (
            wakeups.dropped_on_failure(connection),
            durability.tracking_transaction(),
            coordinator.begin(connection),
        ):
            connection.execute(_LIMIT_TRANSACTION)
            yield
    finally:
        info["in_transaction"] = False
        if not connection.invalidated:
            connection.execution_options(isolation_level="AUTOCOMMIT")


class Database:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.database_timeout_seconds
        self.engine = create_engine(settings.database_url, settings.pool_size, self._timeout)
        direct_url = settings.direct_database_url or settings.database_url
        self._coordinator = coordinator.Coordinator(
            create_engine(direct_url, settings.pool_size, self._timeout, to_coordinator=True), self._timeout
        )
        durability.listen(self.engine)
        self._full_until = 0.0
        self.wakeups = WakeupSender(self._send_wakeups)

    @contextmanager
    def connect(self, timeout: bool = True) -> Iterator[Connection]:
        """One connection for one use case. Raises DatabaseUnavailable if the database fails, or is slow."""
        timer = gevent.Timeout(self._timeout if timeout else None)
        try:
            with timer, self._check_out(timeout) as connection:
                if not timeout and not is_behind_pooler(connection):
                    connection.execute(select(func.set_config("statement_timeout", "0", False)))
                    connection.connection.invalidate(soft=True)  # so that no request gets it afterwards
                pending = wakeups.collect(connection)
                try:
                    yield connection
                except exc.InternalError as error:
                    if isinstance(error.orig, psycopg.errors.ReadOnlySqlTransaction):
                        connection.invalidate()  # it may be to a standby, and would stay so after a failover
                    raise
                finally:
                    self.wakeups.add(pending)
        except (gevent.Timeout, exc.TimeoutError) as error:
            if isinstance(error, gevent.Timeout) and error is not timer:
                raise
            raise DatabaseUnavailable("The database did not answer in time.") from None
        except exc.DBAPIError as error:
            if not (isinstance(error.orig, _OUTAGES) or nodes.has_lost_a_node(error.orig)):
                raise
            if isinstance(error.orig, psycopg.errors.DiskFull):
                self._full_until = time.monotonic() + _FULL_SECONDS
            first_line = str(error.orig).partition("\n")[0]
            raise DatabaseUnavailable(f"{type(error.orig).__name__}: {first_line}") from None

    def _check_out(self, timeout: bool) -> Connection:
        connection = self.engine.connect()
        if coordinator.is_elsewhere(connection):
            if not timeout:  # it could outlast the locks that a second connection holds for it
                connection.close()
                return self._coordinator.engine.connect()
            connection.info["coordinator"] = self._coordinator
        return connection

    def was_just_full(self) -> bool:
        """A host's storage quota shows only when a table has to grow."""
        return time.monotonic() < self._full_until

    def connections_in_use(self) -> int:
        return cast(QueuePool, self.engine.pool).checkedout()

    def close(self) -> None:
        self.wakeups.close()
        self.engine.dispose()
        self._coordinator.engine.dispose()

    def _send_wakeups(self, batches: list[tuple[str, str]]) -> None:
        try:
            with self.connect() as connection, coordinator.connect(connection) as there:
                wakeups.send(there, batches)
        except DatabaseUnavailable as error:
            log.warning("wakeups were lost; the sweep will make up for them", extra={"cause": str(error)})
