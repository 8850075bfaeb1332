"""Named locks. They are all on the coordinator, so they hold between processes that connect to different nodes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import ARRAY, Connection, Text, bindparam, func, select

from briscola.db import coordinator
from briscola.db.engine import CLOCK, has_citus, transaction
from briscola.db.tables.base import Time

_KEY = func.hashtextextended(func.unnest(bindparam("names", type_=ARRAY(Text))).column_valued("name"), 0)
# The clock is read after the locks are taken, since it is outside the subquery that takes them.
_SHARED, _EXCLUSIVE = (
    select(func.max(CLOCK, type_=Time)).select_from(select(lock(_KEY)).subquery())
    for lock in (func.pg_advisory_xact_lock_shared, func.pg_advisory_xact_lock)
)


def take(connection: Connection, names: Iterable[str], shared: bool = False) -> datetime:
    """In order, until the transaction ends. Returns the time at which it had them all, by their node's clock.

    Each takes a place in the server's lock table, so a transaction should not need hundreds.
    """
    with coordinator.connect(connection) as there:
        return there.execute(_SHARED if shared else _EXCLUSIVE, {"names": sorted(names)}).scalar_one()


@contextmanager
def batch_of(connection: Connection, table_name: str) -> Iterator[None]:
    """Around a statement that writes many rows which other workers want too.

    Each Citus node goes through the shards in an order of its own, so there two of them must take turns.
    """
    if not has_citus(connection):
        yield
        return
    with transaction(connection):
        take(connection, [f"batch of {table_name}"])
        yield
