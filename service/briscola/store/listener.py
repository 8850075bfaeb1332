"""A LISTEN connection that reconnects by itself."""

import logging
import time
from collections.abc import Callable, Mapping

import gevent
import psycopg
from psycopg import sql

from briscola.config import Settings
from briscola.store.database import Unavailable, connect, is_pooled

log = logging.getLogger(__name__)

_PING_SECONDS = 10.0
_RETRY_SECONDS = 0.5
_POOLED = "news is late, since it cannot be heard through a pooler: set BRISCOLA_DIRECT_DATABASE_URL"


def listen(
    settings: Settings, handlers: Mapping[str, Callable[[str], None]], on_connect: Callable[[], None]
) -> None:
    """Hand each message to its channel's handler, for ever.

    `on_connect` runs once the channels are open again, to look for what was missed.
    """
    reported = False
    while True:
        try:
            with _patience(settings):
                connection = connect(settings.direct_database_url or settings.database_url)
            try:
                with _patience(settings):
                    if not settings.direct_database_url and is_pooled(connection):
                        log.warning(_POOLED)
                        return  # LISTEN would stay behind on a connection that others then get
                    for channel in handlers:
                        connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(channel)))
                reported = False
                on_connect()
                while True:
                    for notice in connection.notifies(timeout=_PING_SECONDS):
                        for message in notice.payload.splitlines() or [""]:
                            handlers[notice.channel](message)
                    with _patience(settings):
                        connection.execute("SELECT 1")
            finally:
                connection.close()
        except (psycopg.Error, Unavailable) as error:
            if not reported:
                log.warning("the listener lost the database", extra={"cause": type(error).__name__})
            reported = True
        except Exception:
            log.exception("the listener failed")
        time.sleep(_RETRY_SECONDS)


def _patience(settings: Settings) -> gevent.Timeout:
    return gevent.Timeout(settings.database_timeout_seconds, Unavailable())
