"""Behind the API's back: what the database holds."""

from contextlib import contextmanager

from briscola.store import games
from briscola.store.database import Session, connect


@contextmanager
def session_on(database_url):
    with connect(database_url) as connection:
        yield Session(connection)


def stored_game(server, game):
    """The engine's game, hidden cards and all."""
    with session_on(server.database_url) as session:
        return games.load(session, game["id"]).game
