"""A commit to wait for, when a write has none of its own. `db/durability.py` says why."""

import random

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql import insert

from briscola.db import durability, locks
from briscola.db.engine import has_citus, transaction
from briscola.db.tables.durability import confirmations
from briscola.errors import DatabaseUnavailable

_SLOTS = 1000  # so that confirmations seldom wait for each other's row
_ROW = insert(confirmations)
_CONFIRM = _ROW.on_conflict_do_update(index_elements=["slot"], set_={"slot": _ROW.excluded.slot})
_IN_ANY_ORDER = select(func.set_config("citus.all_modifications_commutative", "on", True))


def confirm(connection: Connection) -> None:
    """A commit waits only if it has changed a row. On Citus, this one is on every node."""
    slot = random.randrange(_SLOTS)
    if has_citus(connection):
        with transaction(connection):  # Citus would lock the whole table, so the slot's lock takes its place
            locks.take(connection, [f"confirmation {slot}"])
            connection.execute(_IN_ANY_ORDER)
            connection.execute(_CONFIRM, {"slot": slot})
    else:
        connection.execute(_CONFIRM, {"slot": slot})
    if durability.needs_confirming():
        raise DatabaseUnavailable("The database did not confirm a commit.")
