"""Bringing strangers to one table."""

from briscola.games import access
from briscola.games.changes import keep_on_offer
from briscola.games.errors import Refusal
from briscola.games.pages import Page, page_of
from briscola.games.seating import Guest
from briscola.games.service import Service
from briscola.games.views import Json, game_view
from briscola.store import lobby, seats
from briscola.store.callers import Credential
from briscola.store.table import Options, Table


def list_lobby(
    service: Service, credential: Credential | None, after: seats.Position | None, limit: int
) -> Page:
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        tables = lobby.page(session, caller.pool, after or seats.FIRST, limit + 1)
    return page_of(
        tables, limit, lambda table: game_view(table, caller), lambda table: (table.created_at, table.id)
    )


def find_match(
    service: Service, credential: Credential, options: Options, entropy: str = "", key: str | None = None
) -> Json:
    settings = service.settings
    with service.db.session() as session:
        caller = access.identify(service, session, credential)

        def seat_somewhere() -> Table:
            wanted = lobby.rules_key(options)
            for table in seats.newest(session, guest.id, "waiting", seats.LAST, settings.max_open_games):
                if table.listed and lobby.rules_key(table.options) == wanted:
                    return table
            while match := lobby.oldest_match(session, caller.pool, options):
                try:
                    return guest.sit(match)
                except Refusal as refusal:
                    # Someone with its invite took the last seat, or its creator left, just now.
                    if refusal.code not in ("game_full", "not_found"):
                        raise
                    lobby.withdraw(session, match.id)
            return guest.open_table(options)

        with session.transaction():
            lobby.take_turn(session, caller.pool, options)
            guest = Guest(settings, session, caller, entropy)
            table = guest.once(key, ("match", options), seat_somewhere)
            keep_on_offer(settings, session, table, guest.id)
    return game_view(table, caller)
