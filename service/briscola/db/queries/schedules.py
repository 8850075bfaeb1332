"""Each player's quiet hours and holidays."""

from sqlalchemy import Connection, select, update

from briscola.clock import Schedule
from briscola.db.queries import account_locks
from briscola.db.tables.accounts import players


def get(connection: Connection, player_id: str) -> Schedule:
    return Schedule.from_dict(connection.scalar(select(players.c.pauses).filter_by(id=player_id)))


def put(connection: Connection, player_id: str, schedule: Schedule) -> None:
    account_locks.change(connection, player_id, update(players).values(pauses=schedule.to_dict() or None))
