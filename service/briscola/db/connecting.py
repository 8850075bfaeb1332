"""Opening connections: to whichever host works, and set up for a server or for a pooler."""

import re
from contextlib import suppress
from typing import Any

import gevent
import psycopg
from psycopg.conninfo import make_conninfo
from sqlalchemy import exc
from sqlalchemy.engine import ExceptionContext

from briscola.db import url
from briscola.db.citus import nodes

LOCK_TIMEOUT = "4s"
IDLE_SECONDS = 5  # in a transaction

_CANCEL_SECONDS = 1.0
_DEFAULTS = {
    "fallback_application_name": "briscola",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
}
_PATIENT_SECONDS, _HURRIED_SECONDS = 4, 2  # for each address; the driver allows no less
_NEON_DIRECT = re.compile(r"[^.]+(?<!-pooler)\..+\.neon\.tech")


class Connector:
    """Of several hosts, it starts with the one that last worked, so that a silent one costs its timeout once."""

    def __init__(self, database_url: str, budget_seconds: float, to_coordinator: bool) -> None:
        """One name may have several addresses, and a silent one must not use up the whole budget."""
        self._to_coordinator = to_coordinator
        given = url.parameters(database_url)
        self._has_standby = url.has_several_hosts(given)
        hurried = self._has_standby or budget_seconds <= _PATIENT_SECONDS
        timeout = {"connect_timeout": str(_HURRIED_SECONDS if hurried else _PATIENT_SECONDS)}
        self._parameters = _DEFAULTS | timeout | given

    def connect(self, _dialect: Any, record: Any, _arguments: Any, options: dict[str, Any]) -> Any:
        driver = self._connect_as_given(record, options)
        if self._to_coordinator and (address := nodes.leave_for_coordinator(driver, record.info)):
            driver = _open(url.with_address(self._parameters, *address), record, options)
            record.info["redirected_to"] = address
        return driver

    def _connect_as_given(self, record: Any, options: dict[str, Any]) -> psycopg.Connection[Any]:
        tried = self._parameters
        try:
            driver = _open(tried, record, options)
        except gevent.Timeout:
            if self._has_standby:
                self._parameters = _rotated(tried, 1)  # or two silent hosts would always hide a third
            raise
        if self._has_standby:
            self._parameters = _rotated(tried, _place_of(driver, tried))
        return driver

    def abandon(self, context: ExceptionContext) -> None:
        """A connection whose statement has taken too long is closed: its answer may still come."""
        connection, error = context.connection, context.original_exception
        # In `executemany`, the driver replaces our timeout with an error of its own, and is left unusable.
        timed_out = isinstance(error, gevent.Timeout) or isinstance(error.__context__, gevent.Timeout)
        if not timed_out or not connection or connection.invalidated:
            return
        context.is_disconnect = True
        # With a standby, the pool's other connections may lead to the same dead host.
        context.invalidate_pool_on_disconnect = self._has_standby
        # A server has its own timeouts. They are safer: a cancel also ends a commit's wait for its standby.
        if connection.info["behind_pooler"] and (driver := connection.connection.driver_connection):
            with suppress(psycopg.Error):
                driver.cancel_safe(timeout=_CANCEL_SECONDS)


def _open(parameters: dict[str, str], record: Any, options: dict[str, Any]) -> psycopg.Connection[Any]:
    """The driver reads the URL, as it takes forms that SQLAlchemy's parser does not."""
    driver = psycopg.connect(make_conninfo("", **parameters), autocommit=True, **options)
    try:
        _set_up(driver, record)
    except BaseException:
        driver.close()
        raise
    return driver


def _set_up(driver: psycopg.Connection[Any], record: Any) -> None:
    """A pooler gives itself away by making up the process id that it reports. So does Neon's plain proxy."""
    found = driver.execute(
        f"SELECT pg_backend_pid(), {nodes.VERSION}, set_config('TimeZone', 'UTC', false)"
    ).fetchall()
    made_up = found[0][0] != driver.info.backend_pid
    record.info["behind_pooler"] = made_up and not _NEON_DIRECT.fullmatch(driver.info.host)
    nodes.note_kind(driver, record.info, found[0][1])


def set_up_for_reuse(statement_seconds: float, driver: psycopg.Connection[Any], record: Any) -> None:
    if not record.info["behind_pooler"]:  # where the next statement may run on another connection
        # A busy or waiting backend does not notice that we have timed out and gone, and such would pile up.
        # Plans are kept, and one made while a table was small would go on reading all of it, unless indexes look cheap.
        driver.execute(
            "SELECT set_config('lock_timeout', %s, false), set_config('statement_timeout', %s, false),"
            " set_config('random_page_cost', '1.1', false)",
            [LOCK_TIMEOUT, str(round(min(statement_seconds * 1000, 2**31 - 1)))],
        )
        driver.prepare_threshold = 1


def drop_if_closed(driver: psycopg.Connection[Any], *_: Any) -> None:
    """What `pool_pre_ping` does, without its round trip."""
    try:
        driver.pgconn.consume_input()  # the server's goodbye, if any
        driver.pgconn.consume_input()  # then the end of the stream
    except psycopg.OperationalError:
        raise exc.DisconnectionError from None


def _rotated(parameters: dict[str, str], first: int) -> dict[str, str]:
    lists = {name: parameters[name].split(",") for name in ("host", "hostaddr", "port") if name in parameters}
    return parameters | {name: ",".join(items[first:] + items[:first]) for name, items in lists.items()}


def _place_of(driver: psycopg.Connection[Any], parameters: dict[str, str]) -> int:
    hosts, ports = parameters["host"].split(","), parameters.get("port", "").split(",")
    for place, host in enumerate(hosts):
        if host == driver.info.host and ports[place % len(ports)] in ("", str(driver.info.port)):
            return place
    return 0
