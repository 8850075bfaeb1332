"""Taking a player out of every game and search, for an erasure or a ban."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from briscola.db.engine import Connection, transaction
from briscola.db.queries import (
    activity,
    blocks,
    contacts,
    games,
    held_blocks,
    idempotency,
    lists,
    matchmaking_checks,
    messages,
    operator_log,
    players,
    reports,
    searches,
    used_id_tokens,
)
from briscola.models import Table
from briscola.services.context import Service
from briscola.services.seating import leaving, searchers
from briscola.services.tournaments import entering


@contextmanager
def out_of_every_game(service: Service, player_id: str) -> Iterator[Connection]:
    """Gives a transaction that holds the player's lock, so that they cannot sit down again before it ends.

    Games are left one by one, so a call that fails midway can be repeated.
    """
    entering.leave_all(service, player_id)
    with service.db.connect() as connection:
        _end_searches(service, connection, player_id)
        game_ids = lists.open_game_ids(connection, player_id)
    for game_id in game_ids:
        with service.db.connect() as connection:
            _leave(service, connection, games.load(connection, game_id), player_id)
    with service.db.connect() as connection, transaction(connection):
        players.lock_to_change(connection, player_id)
        _end_searches(service, connection, player_id)  # they may have searched, or sat down, meanwhile
        for game_id in sorted(lists.open_game_ids(connection, player_id)):
            _leave(service, connection, games.load(connection, game_id), player_id)
        yield connection


def _end_searches(service: Service, connection: Connection, player_id: str) -> None:
    for search in searches.of_player(connection, player_id):
        _leave(service, connection, search.as_table(), player_id)


def _leave(service: Service, connection: Connection, table: Table | None, player_id: str) -> None:
    if table:
        searchers.change_table_or_search(
            service, connection, table, partial(leaving.leave, player_id=player_id)
        )


def forget(connection: Connection, player_id: str) -> None:
    """Delete what the games keep about an erased account, beyond its seats."""
    idempotency.forget(connection, player_id)
    used_id_tokens.remove_all(connection, player_id)
    held_blocks.remove_made_by(connection, player_id)
    held_blocks.hold(connection, player_id)
    blocks.remove_all(connection, player_id)
    entering.forget(connection, player_id)
    contacts.remove_all(connection, player_id)
    messages.remove_all(connection, player_id)
    lists.remove_tags(connection, player_id)
    searches.remove_all(connection, player_id)
    matchmaking_checks.remove_all(connection, player_id)
    activity.remove_all(connection, player_id)
    reports.remove_closed(connection, player_id)  # an open one goes when it is closed
    operator_log.remove_details(connection, player_id)
