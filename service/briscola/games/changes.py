"""The one way in which a game changes: decide from the row as read, and save unless someone else has."""

from collections.abc import Callable
from datetime import timedelta

from briscola.config import Settings
from briscola.engine.events import Events
from briscola.games import clock, ratings, turns
from briscola.games.errors import no_such_game
from briscola.games.notices import notices_of
from briscola.store import deliveries, games, lobby, seats
from briscola.store.database import Session
from briscola.store.news import BOTS_CHANNEL, GAMES_CHANNEL, News
from briscola.store.table import Table


def change(
    settings: Settings,
    session: Session,
    table: Table,
    decide: Callable[[Table], turns.Step | None],
    actor_id: str | None = None,
) -> tuple[Table, bool]:
    """The table as it now stands, and whether this call changed it.

    `decide` has no effects, since it runs again on the new row whenever another change got in first.
    """
    while step := decide(table):
        after, events = turns.play_on(*step)
        after = clock.wind(settings, table, after)._replace(
            revision=table.revision + 1,
            version=table.version + len(events),
            updated_at=table.now if events else table.updated_at,
        )
        if _save(settings, session, table, after, events, actor_id):
            _announce(session, table, after)
            return after, True
        current = games.load(session, table.id)
        if current is None:
            raise no_such_game()
        table = current
    return table, False


def keep_on_offer(settings: Settings, session: Session, table: Table, player_id: str | None) -> None:
    """A sign of life from a public table's creator keeps it in the lobby, or puts it back."""
    if table.offered_by(player_id):
        lobby.offer(session, table, timedelta(seconds=settings.lobby_fresh_seconds))


def _save(
    settings: Settings, session: Session, before: Table, after: Table, events: Events, actor_id: str | None
) -> bool:
    notices = notices_of(before, after, actor_id)
    reseated = before.status != after.status or before.player_ids != after.player_ids
    if not notices and not reseated:
        return games.save(session, after, events)  # an ordinary move: one statement is the whole transaction

    with session.transaction():
        if not games.save(session, after, events):
            return False
        if reseated:
            seats.sync(session, after)
        if after.revision == 1:
            keep_on_offer(settings, session, after, after.setup.host_id)
        elif after.listed and before.status == "waiting" != after.status:
            lobby.withdraw(session, after.id)
        if after.options.rated and before.status != "finished" == after.status:
            ratings.rate_game(session, after)
        if notices:
            deliveries.queue(session, notices)
    return True


def _announce(session: Session, before: Table, after: Table) -> None:
    if after.version > before.version:
        in_turn = after.to_play.player_id or ""
        news = News(after.id, after.version, after.status, in_turn, after.turn_app_id or "")
        session.announce(GAMES_CHANNEL, news.encode())
    if after.think_at and after.next_move != before.next_move:
        session.announce(BOTS_CHANNEL)
