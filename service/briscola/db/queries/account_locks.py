"""An account's lock, which is held while its player sits down, and whenever the account changes.

On one database it is the lock on the account's row. Citus would turn that into a lock on all accounts, and so there
it is a named lock. An UPDATE does not take a named lock by itself, so run each through `change` or `change_many`.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, CursorResult, Update

from briscola.db import locks
from briscola.db.engine import has_citus, transaction

_ALL = ["accounts"]  # shared by the holders of any, so that a change to thousands needs one lock


def take_named(connection: Connection, player_ids: Collection[str]) -> bool:
    """False if it is for the caller to lock the rows instead."""
    if not has_citus(connection):
        return False
    locks.take(connection, _ALL, shared=True)
    locks.take(connection, (f"account {it}" for it in player_ids))
    return True


def change(connection: Connection, player_id: str, statement: Update) -> CursorResult[Any]:
    """Run an UPDATE of this account alone."""
    statement = statement.filter_by(id=player_id)
    if not has_citus(connection):
        return connection.execute(statement)
    with transaction(connection):
        take_named(connection, [player_id])
        return connection.execute(statement)


def change_many(connection: Connection, statement: Update) -> None:
    """Run an UPDATE of any accounts, in a transaction. On Citus, nobody can sit down until that ends."""
    if has_citus(connection):
        locks.take(connection, _ALL)
    connection.execute(statement)
