"""Expressions that several queries share."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    CompoundSelect,
    Insert,
    Integer,
    Select,
    Text,
    TextClause,
    and_,
    any_,
    bindparam,
    cast,
    select,
    text,
    true,
    tuple_,
)
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql import JSONB

from briscola.db.tables.base import Time
from briscola.models import Position

SKIP_LOCKED = "FOR NO KEY UPDATE SKIP LOCKED /* unless on Citus */"
# For a page of a list whose statement is built only once. `page_parameters` gives their values.
POSITION = tuple_(bindparam("position_time", type_=Time), bindparam("position_id", type_=Text))
LIMIT = bindparam("limit", type_=Integer)


def page_parameters(position: Position, limit: int) -> dict[str, Any]:
    return {"position_time": position[0], "position_id": position[1], "limit": limit}


def batch(order: Column[Any], limit: int | None, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """The WHERE of an UPDATE or DELETE: the first matching rows of `order`'s table.

    Rows that another transaction holds are skipped, so a batch never waits and cannot deadlock. SKIP LOCKED cannot
    span shards, so on Citus they are chosen with no lock, and the write checks each one again. A claim must
    therefore make `conditions` false: of two that choose the same row, the later then leaves it.
    """
    key = order.table.primary_key.columns
    first = select(*key).where(*conditions).order_by(order).limit(limit).suffix_with(SKIP_LOCKED)
    # A plain subquery may be run again for each row, and would then lock further rows each time.
    chosen = select(first.correlate(None).cte(nesting=True))
    # IS TRUE keeps the planner from walking the whole backlog by the conditions' index.
    return tuple_(*key).in_(chosen) & and_(true(), *conditions).is_(true())


def as_text(query: Select[Any] | CompoundSelect[Any] | Insert) -> TextClause:
    """The same statement, compiled once. At each run, SQLAlchemy hashes a whole query and compiles an upsert again."""
    compiled = query.compile(dialect=postgresql.dialect(paramstyle="named"))  # type: ignore[no-untyped-call]
    parameters = (
        bindparam(name, it.value, it.type, required=it.required) for it, name in compiled.bind_names.items()
    )
    return text(str(compiled)).bindparams(*parameters)


def is_among(column: ColumnElement[str], values: Iterable[str]) -> ColumnElement[bool]:
    """Unlike IN, it is one statement however many values there are, so it is prepared once."""
    return column == any_(cast(list(values), ARRAY(Text)))


def looked_up(values: Mapping[str, Any], key: ColumnElement[str]) -> ColumnElement[str]:
    """Each row's own value, as text. Unlike a join with a list, it can be sent to every shard."""
    return cast(dict(values), JSONB).op("->>", return_type=Text)(key)
