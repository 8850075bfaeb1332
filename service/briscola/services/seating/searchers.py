"""Where a search meets a table. Whether it is matched, left or given a bot, it ends by becoming a game."""

from briscola import ids
from briscola.db.engine import Connection, transaction
from briscola.db.queries import searches
from briscola.errors import no_such_game, unavailable
from briscola.models import Caller, Search, Seat, Table
from briscola.services.context import Service
from briscola.services.games import access
from briscola.services.games.changes import change
from briscola.services.games.steps import Decide, Step
from briscola.services.seating import seats
from briscola.services.seating.seats import Joiner


def draft_of(search: Search) -> Table:
    """An empty table with the search's id and commitment."""
    table = search.as_table()
    return table._replace(invite=ids.new_invite(), seats=(Seat(),) * len(table.seats), search=None)


def seat(table: Table, search: Search) -> Step:
    return seats.take(table, Joiner(search.player_id, search.person, search.entropy), table.open_seats[0])


def change_table_or_search(
    service: Service, connection: Connection, table: Table, decide: Decide
) -> tuple[Table, bool]:
    """Like `change`. An open search first becomes a table of its own, at which its player sits."""
    if (search := table.search) is None:
        return change(service, connection, table, decide)
    with transaction(connection):
        if searches.close(connection, search, search.id):
            return change(service, connection, draft_of(search), lambda it: seat(it, search).then(decide))
    if (ended_in := access.load(connection, Caller(search.player_id), search.id)) is None:
        raise no_such_game()
    if ended_in.search:
        raise unavailable("The search is just ending")
    return change(service, connection, ended_in, decide)
