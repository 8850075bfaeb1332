"""The leased queue. Any table with a column for when a row is due can be one.

A worker claims due rows by moving that time forward. If it dies they come back, and if two do the same work
only one save wins.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Row,
    Select,
    and_,
    func,
    select,
    true,
    tuple_,
    update,
)

from briscola.db import locks


@dataclass(frozen=True, eq=False)
class Queue:
    name: str  # in the metrics
    due_at: Column[datetime]  # null while there is nothing to do
    order: Column[Any] | None = None  # if not by `due_at`

    def claim(
        self,
        connection: Connection,
        lease: timedelta,
        limit: int,
        *conditions: ColumnElement[bool],
        also_set: Mapping[str, Any] | None = None,
        also_read: Sequence[Column[Any]] = (),
    ) -> Sequence[Row[Any]]:
        """The first rows that are due. Each is its key, the end of its lease, and then `also_read`."""
        order = self.due_at if self.order is None else self.order
        if connection.scalar(_first_due(self.due_at, order, *conditions)) is None:
            return []  # across shards, even a write that finds nothing is a commit on every node
        due = batch(connection, order, limit, self.due_at <= func.now(), *conditions)
        return self._lease(connection, lease, due, also_set or {}, also_read)

    def claim_these(
        self, connection: Connection, lease: timedelta, chosen: ColumnElement[bool], **also_set: Any
    ) -> Sequence[Row[Any]]:
        """For a worker that has chosen rows by their keys: those that no other has claimed since."""
        # IS TRUE keeps the planner to the key.
        return self._lease(connection, lease, chosen & (self.due_at <= func.now()).is_(true()), also_set, ())

    def lateness(self) -> ColumnElement[Any]:
        """How long the oldest item has been due."""
        return func.now() - select(func.min(self.due_at)).scalar_subquery()

    def _lease(
        self,
        connection: Connection,
        lease: timedelta,
        rows: ColumnElement[bool],
        also_set: Mapping[str, Any],
        also_read: Sequence[Column[Any]],
    ) -> Sequence[Row[Any]]:
        table = self.due_at.table
        leasing = update(table).where(rows).values({self.due_at.name: func.now() + lease, **also_set})
        with locks.batch_of(connection, table.name):
            return connection.execute(leasing.returning(*table.primary_key, self.due_at, *also_read)).all()


@lru_cache(64)
def _first_due(due_at: Column[datetime], order: Column[Any], *conditions: ColumnElement[bool]) -> Select[Any]:
    """An idle worker often asks this, and building it costs more than running it. Give conditions as constants."""
    return select(order).where(due_at <= func.now(), *conditions).order_by(order).limit(1)


def batch(
    connection: Connection, order: Column[Any], limit: int, *conditions: ColumnElement[bool]
) -> ColumnElement[bool]:
    """The WHERE of an UPDATE or DELETE: the first matching rows of `order`'s table.

    On one server a batch never waits, and so cannot deadlock. On a cluster the rows are chosen with no lock, and
    the write checks each one again, so it must make `conditions` false.
    """
    key = order.table.primary_key.columns
    first = locks.unless_held(connection, select(*key).where(*conditions).order_by(order).limit(limit))
    # A plain subquery may be run again for each row, and would then lock further rows each time.
    chosen = select(first.correlate(None).cte(nesting=True))
    # IS TRUE keeps the planner from walking the whole backlog by the conditions' index.
    return tuple_(*key).in_(chosen) & and_(true(), *conditions).is_(true())


def overdue_seconds(connection: Connection, queues: Sequence[Queue]) -> dict[str, float]:
    row = connection.execute(select(*(it.lateness() for it in queues))).one()
    return {
        it.name: max(late.total_seconds(), 0.0) if late else 0.0 for it, late in zip(queues, row, strict=True)
    }
