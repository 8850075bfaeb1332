"""Running statements through psycopg's libpq layer.

A cursor costs several times the CPU of the short statements that a move is made of. This does only what
they need: psycopg still converts the values and the errors, and waiting yields to the other greenlets.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import psycopg
from gevent.socket import wait_read, wait_readwrite
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ConnStatus, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult

from briscola.store.query import Query

Row: TypeAlias = tuple[Any, ...]
Connection: TypeAlias = psycopg.Connection[Row]

_AUTO = PyFormat.AUTO
_SUCCESSES = (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK)
_BINARY = 1


class Wire:
    def __init__(self, connection: Connection, prepare: bool = False) -> None:
        self._connection, self._pgconn, self._prepare = connection, connection.pgconn, prepare
        self._values = Transformer(connection)
        self._prepared: dict[tuple[Query, tuple[int, ...] | None], bytes] = {}

    @property
    def status(self) -> TransactionStatus:
        return self._pgconn.transaction_status  # type: ignore[return-value]

    def execute(self, query: Query, params: Mapping[str, Any]) -> PGresult:
        values = self._values
        dumped = values.dump_sequence([params[name] for name in query.names], [_AUTO] * len(query.names))
        if not self._prepare:
            self._pgconn.send_query_params(query.sql.encode(), dumped, values.types, values.formats, _BINARY)
            return self._result()
        name = self._prepared.get((query, values.types))
        if name is None:
            name = b"briscola_%d" % len(self._prepared)
            self._pgconn.send_prepare(name, query.sql.encode(), values.types)
            self._result()
            self._prepared[query, values.types] = name
        self._pgconn.send_query_prepared(name, dumped, values.formats, _BINARY)
        return self._result()

    def rows(self, query: Query, params: Mapping[str, Any]) -> list[Row]:
        result = self.execute(query, params)
        self._values.set_pgresult(result)
        return self._values.load_rows(0, result.ntuples, tuple)

    def command(self, statements: bytes) -> None:
        self._pgconn.send_query(statements)
        self._result()

    def still_open(self) -> bool:
        """Notice, with no round trip, that the server hung up on an idle connection."""
        try:
            self._pgconn.consume_input()  # its goodbye, if any
            self._pgconn.consume_input()  # then the end of the stream
        except psycopg.OperationalError:
            return False
        return True

    def close(self) -> None:
        self._connection.close()

    def _result(self) -> PGresult:
        pgconn = self._pgconn
        while pgconn.flush():
            wait_readwrite(pgconn.socket)
            pgconn.consume_input()
        last = None
        while True:
            while pgconn.is_busy():
                wait_read(pgconn.socket)
                pgconn.consume_input()
            result = pgconn.get_result()
            if result is None:
                break
            last = result
        if last is None or pgconn.status == ConnStatus.BAD:
            raise psycopg.OperationalError("the connection was lost")
        if last.status not in _SUCCESSES:
            raise error_from_result(last)
        return last
