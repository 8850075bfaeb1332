"""A planted bug: the service answers before the commit. Python runs this when the folder is on PYTHONPATH.

An ordinary move's statement is left in an open transaction, which commits a moment after the reply.
Only a fault in that moment loses anything.
"""

import sys
from collections.abc import Callable
from typing import Any

_DELAY = 0.2


def _plant() -> None:
    import gevent
    from psycopg import Error
    from psycopg.pq import TransactionStatus

    from briscola.config import Settings
    from briscola.store import database, games

    honest: Callable[..., bool] = games.save

    def commit(connection: Any) -> None:
        try:
            connection.execute("COMMIT")
        except Error:
            pass
        finally:
            connection.close()

    def save(session: Any, table: Any, events: Any) -> bool:
        if session._wire.status != TransactionStatus.IDLE:
            return honest(session, table, events)
        connection = database.connect(Settings.from_env().database_url)
        connection.execute("BEGIN")
        saved = honest(database.Session(connection), table, events)
        gevent.spawn_later(_DELAY, commit, connection)
        return saved

    games.save = save


def _once_the_service_is_loaded(event: str, arguments: tuple[Any, ...]) -> None:
    """Not at once: the store must be imported after gevent has patched the process."""
    if event == "import" and arguments[0] == "briscola.api.hub":
        _plant()


sys.addaudithook(_once_the_service_is_loaded)
