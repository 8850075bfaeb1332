"""Reading and writing a game's row."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from briscola.engine.events import CardPlayed, Event
from briscola.store import codec
from briscola.store.callers import CALLER_SQL, Caller, Credential
from briscola.store.database import Row, Session
from briscola.store.query import Query
from briscola.store.table import Person, Table

NO_DEADLINE = datetime(9999, 1, 1, tzinfo=UTC)  # sorts last in an inbox

# Everything that `from_row` needs, from a game called g.
COLUMNS = """
    g.id, g.invite, g.setup, g.seating, g.state, g.status, g.revision, g.version, g.created_at, g.updated_at,
    g.deadline, g.reminded, g.wake_at, g.think_at, g.rematch_id, clock_timestamp(),
    (SELECT json_object_agg(who.id, json_build_array(who.name, who.app_id, who.app_user, ARRAY(
        SELECT owner_id FROM webhooks WHERE owner_id IN (who.id, who.app_id) AND disabled_at IS NULL)))
     FROM players who WHERE who.id = ANY(g.player_ids))"""

_LOAD = Query(f"SELECT {COLUMNS} FROM games g WHERE g.id = :id")
_LOAD_BY_INVITE = Query(f"SELECT {COLUMNS} FROM games g WHERE g.invite = :invite")
_LOAD_AS = {
    is_app_key: Query(f"SELECT caller.*, {COLUMNS} FROM ({caller}) caller LEFT JOIN games g ON g.id = :id")
    for is_app_key, caller in CALLER_SQL.items()
}

_CHANGING = (
    *("revision", "version", "status", "seating", "state", "player_ids", "turn_player_id", "turn_app_id"),
    *("app_inbox_at", "deadline", "reminded", "wake_at", "think_at", "rematch_id", "updated_at"),
)
_ALL = ("id", "invite", "setup", "created_at", *_CHANGING)
_WITH_LOG = """
    WITH saved AS ({write} RETURNING id, version, updated_at)
    INSERT INTO log (game_id, version, first_move, at, events)
    SELECT id, version, :first_move, updated_at, :events FROM saved"""
_INSERT = f"INSERT INTO games ({', '.join(_ALL)}) VALUES ({', '.join(f':{name}' for name in _ALL)})"
_UPDATE = f"""
    UPDATE games SET {", ".join(f"{name} = :{name}" for name in _CHANGING)}
    WHERE id = :id AND revision = :revision - 1"""
_INSERT_WITH_LOG = Query(_WITH_LOG.format(write=_INSERT))
_UPDATE_WITH_LOG = Query(_WITH_LOG.format(write=_UPDATE))
_UPDATE_ALONE = Query(_UPDATE)


def from_row(row: Row) -> Table:
    game_id, invite, setup, seating, state, status, revision, version, created_at, updated_at = row[:10]
    deadline, reminded, wake_at, think_at, rematch_id, now, people = row[10:17]
    setup = codec.decode_setup(setup)
    seats, departed = codec.decode_seating(seating)
    return Table(
        id=game_id,
        invite=invite,
        setup=setup,
        seats=seats,
        people={player_id: Person(*person) for player_id, person in people.items()},
        now=now,
        created_at=created_at,
        updated_at=updated_at,
        status=status,
        revision=revision,
        version=version,
        departed=departed,
        game=state and codec.decode_game(state, setup, seats),
        deadline=deadline,
        reminded=reminded,
        wake_at=wake_at,
        think_at=think_at,
        rematch_id=rematch_id,
    )


def load(session: Session, game_id: str) -> Table | None:
    row = session.one(_LOAD, id=game_id)
    return None if row is None else from_row(row)


def load_by_invite(session: Session, invite: str) -> Table | None:
    row = session.one(_LOAD_BY_INVITE, invite=invite)
    return None if row is None else from_row(row)


def load_as(session: Session, credential: Credential, game_id: str) -> tuple[Caller | None, Table | None]:
    """Who is asking, and the game, in one round trip."""
    query = _LOAD_AS[credential.is_app_key]
    row = session.one(query, digest=credential.digest, app_user=credential.app_user, id=game_id)
    if row is None:
        return None, None
    return Caller(*row[:4]), from_row(row[4:]) if row[4] else None


def save(session: Session, table: Table, events: Sequence[Event]) -> bool:
    """Write the row and its events in one statement. False if someone else has saved this revision."""
    turn_app_id = table.turn_app_id
    values: dict[str, Any] = {
        "id": table.id,
        "revision": table.revision,
        "version": table.version,
        "status": table.status,
        "seating": codec.encode_seating(table.seats, table.departed),
        "state": table.game and codec.encode_game(table.game),
        "player_ids": "{" + ",".join(table.player_ids) + "}",  # ids need no quoting
        "turn_player_id": table.to_play.player_id,
        "turn_app_id": turn_app_id,
        "app_inbox_at": turn_app_id and (table.deadline or NO_DEADLINE),
        "deadline": table.deadline,
        "reminded": table.reminded,
        "wake_at": table.wake_at,
        "think_at": table.think_at,
        "rematch_id": table.rematch_id,
        "updated_at": table.updated_at,
    }
    if not events:
        return session.run(_UPDATE_ALONE, **values) == 1
    values["events"] = codec.encode_events(events)
    values["first_move"] = next((event.move for event in events if isinstance(event, CardPlayed)), None)
    if table.revision > 1:
        return session.run(_UPDATE_WITH_LOG, **values) == 1
    values |= {
        "invite": table.invite,
        "setup": codec.encode_setup(table.setup),
        "created_at": table.created_at,
    }
    return session.run(_INSERT_WITH_LOG, **values) == 1
