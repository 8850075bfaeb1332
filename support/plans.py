"""Counting what PostgreSQL reads for a use case."""

from contextlib import nullcontext, suppress
from types import SimpleNamespace

from sqlalchemy import text

from briscola.config import Settings
from briscola.db.engine import transaction
from briscola.wiring import create_service

READ_SO_FAR = text("""
    SELECT sum(pg_stat_get_xact_blocks_fetched(oid)), sum(pg_stat_get_xact_tuples_returned(oid))
    FROM pg_class WHERE relnamespace = CAST('public' AS regnamespace)
""")


class Undo(Exception):
    pass


def service_on(connection):
    service = create_service(Settings("postgresql://unused", rate_limits=False))
    service.db.close()
    service.db = SimpleNamespace(connect=lambda: nullcontext(connection))
    return service


def reads(connection, uses):
    """For each use, the buffers and the rows that it read. What it wrote is undone."""
    found = {}
    for name, use in [*uses.items()] * 8:  # PostgreSQL settles on a plan after five
        with suppress(Undo), transaction(connection):
            before = connection.execute(READ_SO_FAR).one()
            use()
            found[name] = [
                int(now - then)
                for now, then in zip(connection.execute(READ_SO_FAR).one(), before, strict=True)
            ]
            raise Undo
    return found
