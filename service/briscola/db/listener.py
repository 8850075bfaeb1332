"""A LISTEN connection that reconnects by itself."""

import logging
from collections.abc import Callable, Mapping
from threading import Event

import gevent
import psycopg
from sqlalchemy import exc, text

from briscola.config import Settings
from briscola.db.engine import create_engine, driver_of, is_behind_pooler

log = logging.getLogger(__name__)

_PING_SECONDS = 10.0
_RETRY_SECONDS = 0.5
_POOLER = "waiters wake late, since LISTEN does not work through a pooler: set BRISCOLA_DIRECT_DATABASE_URL"


def listen(
    settings: Settings,
    handlers: Mapping[str, Callable[[str], None]],
    on_connect: Callable[[], None],
    stopped: Event,
) -> None:
    """Hand each message to its channel's handler. `on_connect` is the time to look for what was missed."""
    url = settings.direct_database_url or settings.database_url
    engine = create_engine(url, budget_seconds=settings.database_timeout_seconds, to_coordinator=True)
    reported = False
    while not stopped.is_set():
        try:
            with gevent.Timeout(settings.database_timeout_seconds):
                connection = engine.connect()
            with connection:
                if not settings.direct_database_url and is_behind_pooler(connection):
                    log.warning(_POOLER)
                    return  # LISTEN would stay behind on a connection that others then get
                with gevent.Timeout(settings.database_timeout_seconds):
                    for channel in handlers:
                        connection.execute(text(f"LISTEN {channel}"))
                reported = False
                on_connect()
                while not stopped.is_set():
                    for notification in driver_of(connection).notifies(timeout=_PING_SECONDS):
                        for message in notification.payload.splitlines() or [""]:
                            handlers[notification.channel](message)
                    with gevent.Timeout(settings.database_timeout_seconds):
                        connection.execute(text("SELECT 1"))
        except (psycopg.Error, exc.DBAPIError, gevent.Timeout) as error:
            if not reported:
                log.warning("the listener lost the database", extra={"cause": type(error).__name__})
            reported = True
        except Exception:
            log.exception("the listener failed")
        stopped.wait(_RETRY_SECONDS)
