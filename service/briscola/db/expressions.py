"""Expressions that several queries share."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    CompoundSelect,
    Insert,
    Integer,
    Select,
    Text,
    TextClause,
    any_,
    bindparam,
    cast,
    text,
    tuple_,
)
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql import JSONB

from briscola.db.tables.base import Time
from briscola.models import Position

# For a page of a list whose statement is built only once. `page_parameters` gives their values.
POSITION = tuple_(bindparam("position_time", type_=Time), bindparam("position_id", type_=Text))
LIMIT = bindparam("limit", type_=Integer)


def page_parameters(position: Position, limit: int) -> dict[str, Any]:
    return {"position_time": position[0], "position_id": position[1], "limit": limit}


def as_text(query: Select[Any] | CompoundSelect[Any] | Insert) -> TextClause:
    """The same statement, compiled once. At each run, SQLAlchemy hashes a whole query and compiles an upsert again.

    `durability` takes it for a read, so a request whose only write it is makes one more commit.
    """
    compiled = query.compile(dialect=postgresql.dialect(paramstyle="named"))  # type: ignore[no-untyped-call]
    parameters = (
        bindparam(name, it.value, it.type, required=it.required) for it, name in compiled.bind_names.items()
    )
    return text(str(compiled)).bindparams(*parameters)


def is_among(column: ColumnElement[str], values: Iterable[str]) -> ColumnElement[bool]:
    """Unlike IN, it is one statement however many values there are, so it is prepared once."""
    return column == any_(cast(list(values), ARRAY(Text)))


def looked_up(values: Mapping[str, Any], key: ColumnElement[str]) -> ColumnElement[str]:
    """Each row's own value, as text. Unlike a join with a list, a cluster need not first copy it to every node."""
    return cast(dict(values), JSONB).op("->>", return_type=Text)(key)
