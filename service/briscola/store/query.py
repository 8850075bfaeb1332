"""Statements, built with SQLAlchemy once and then run straight on the driver."""

from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, bindparam, literal_column, text
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

_DIALECT = PGDialect_psycopg(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]


class Query:
    """Compiling at import keeps SQLAlchemy's cost for each execution out of every request."""

    def __init__(self, statement: ClauseElement | str) -> None:
        compiled = (text(statement) if isinstance(statement, str) else statement).compile(dialect=_DIALECT)
        self.sql = str(compiled)
        self.names: list[str] = getattr(compiled, "positiontup", None) or []  # of $1, $2, ...


def named(*names: str) -> dict[str, ColumnElement[Any]]:
    """Values for an INSERT or UPDATE: each column takes the parameter of its own name."""
    return {name: bindparam(name) for name in names}


def sql(fragment: str) -> ColumnElement[Any]:
    """A constant of the statement, which the planner can match with a partial index."""
    return literal_column(fragment)
