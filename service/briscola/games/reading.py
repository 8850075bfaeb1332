"""Looking at games."""

from collections.abc import Collection
from typing import NamedTuple

from briscola.games import access
from briscola.games.changes import keep_on_offer
from briscola.games.pages import Page, page_of
from briscola.games.service import Service
from briscola.games.views import Json, event_view, game_view
from briscola.store import history, news, seats
from briscola.store.callers import Caller, Credential
from briscola.store.games import NO_DEADLINE
from briscola.store.table import OVER, Status, Table


class Glance(NamedTuple):
    """What a waiter needs to know about the read that it has just made."""

    caller: Caller
    version: int
    over: bool
    hosting: bool  # the caller's presence keeps this table in the lobby


def identify(service: Service, credential: Credential) -> Caller:
    with service.db.session() as session:
        return access.identify(service, session, credential)


def read_game(service: Service, credential: Credential | None, game_id: str) -> tuple[Json, Glance]:
    with service.db.session() as session:
        caller, table = access.open_game(service, session, credential, game_id)
        keep_on_offer(service.settings, session, table, caller.player_id)
    return game_view(table, caller), glance_at(table, caller)


def read_events(
    service: Service, credential: Credential | None, game_id: str, after: int, limit: int
) -> tuple[Page, Glance]:
    with service.db.session() as session:
        caller, table = access.open_game(service, session, credential, game_id)
        keep_on_offer(service.settings, session, table, caller.player_id)
        last = min(table.version, after + limit)
        logged = history.between(session, table.id, after, last)
    seat = table.active_seat_of(caller.player_id)
    page = Page([event_view(entry, seat) for entry in logged], (last,) if last < table.version else None)
    return page, glance_at(table, caller)


def list_games(
    service: Service, credential: Credential, status: Status | None, before: seats.Position | None, limit: int
) -> Page:
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        tables = seats.newest(session, access.player_id_of(caller), status, before or seats.LAST, limit + 1)
    return page_of(
        tables, limit, lambda table: game_view(table, caller), lambda table: (table.created_at, table.id)
    )


def read_inbox(service: Service, credential: Credential, after: seats.Position | None, limit: int) -> Page:
    """For a whole app, each game is shown as its user in turn sees it."""
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        whole_app = caller.player_id is None
        tables = seats.inbox(session, access.owner_id_of(caller), whole_app, after or seats.FIRST, limit + 1)
    return page_of(
        tables,
        limit,
        lambda table: game_view(table, caller._replace(player_id=table.to_play.player_id)),
        lambda table: (table.deadline or NO_DEADLINE, table.id),
    )


def catch_up(service: Service, topics: Collection[str]) -> list[news.News]:
    """The news that the waiters on these games, players and apps may have missed."""
    with service.db.session() as session:
        return news.current(session, topics)


def glance_at(table: Table, caller: Caller) -> Glance:
    return Glance(caller, table.version, table.status in OVER, table.offered_by(caller.player_id))
