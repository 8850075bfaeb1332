"""Copying the service's tables out of a database, and back into one. Any other tables are left alone."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

import psycopg

from briscola.config import Settings, SetupError
from briscola.store import archive, migrate
from briscola.store.database import Connection, Session, is_pooled
from briscola.store.schema import metadata

# Those of every release so far: a migration that drops or renames a table adds its old name here.
TABLES = (*metadata.tables, migrate.VERSION_TABLE)

_PRESENT = """
    SELECT format('%%s.%%I', relnamespace::regnamespace, relname) FROM pg_class
    WHERE relname = ANY(%s) AND relkind = 'r' AND relnamespace = (
        SELECT relnamespace FROM pg_class WHERE oid = to_regclass(%s))"""
# Lines for psql alone, and a setting that a server older than pg_restore lacks.
_SKIPPED = re.compile(rb"\\(un)?restrict |SET transaction_timeout ")


def back_up(settings: Settings, out: IO[bytes]) -> None:
    with _connect(settings) as connection:
        try:
            version, tables = migrate.stored_version(Session(connection)), _present(connection)
        except psycopg.Error as error:
            raise SetupError(f"No backup was made: {migrate.reason(error)}.") from None
        server_major = connection.info.server_version // 10000
    if version is None:
        raise SetupError("There is nothing to back up: the service has never run on this database.")
    migrate.refuse_newer(version, "The database")  # it may have tables that this release would leave out
    archive.write(settings, _url(settings), server_major, tables, out)


def restore(settings: Settings, backup: archive.Archive, replace: bool) -> None:
    """In one transaction. It does not migrate, so that it can also undo an upgrade."""
    with _connect(settings) as connection:
        migrate.require_utf8(connection)
        try:
            with connection.transaction():
                connection.execute(migrate.LOCK_SCHEMA)
                _make_room(connection, backup, replace)
                _run(connection, archive.script(backup))
                connection.execute("RESET search_path")
                connection.execute(f"ANALYZE {', '.join(_present(connection))}")
        except psycopg.Error as error:
            raise SetupError(f"Nothing was restored: {migrate.reason(error)}.") from None


def _url(settings: Settings) -> str:
    return settings.direct_database_url or settings.database_url


def _connect(settings: Settings) -> Connection:
    connection = migrate.connect_or_explain(_url(settings))
    if not settings.direct_database_url and is_pooled(connection):
        connection.close()
        # A dump's settings would stay behind on a connection that the service then gets.
        raise SetupError("This cannot be done through a pooler: set BRISCOLA_DIRECT_DATABASE_URL.")
    return connection


def _present(connection: Connection) -> list[str]:
    """As SQL names them. With no version table beside it, a table called `players` is someone else's."""
    return [name for (name,) in connection.execute(_PRESENT, (list(TABLES), migrate.VERSION_TABLE))]


def _make_room(connection: Connection, backup: archive.Archive, replace: bool) -> None:
    migrate.refuse_newer(migrate.stored_version(Session(connection)), "The database")
    if connection.execute("SELECT quote_ident(current_schema())").fetchone() != (backup.schema,):
        raise SetupError(
            f"The backup's tables belong in the schema {backup.schema}: create it, and put it first in search_path."
        )
    if tables := _present(connection):
        connection.execute("SET LOCAL lock_timeout = '30s'")
        connection.execute(f"LOCK TABLE {', '.join(tables)}")
        rows = (
            f"(SELECT FROM {name} LIMIT 1)" for name in tables if not name.endswith(migrate.VERSION_TABLE)
        )
        if not replace and connection.execute(" UNION ALL ".join(rows)).rowcount:
            raise SetupError("The database already holds data: add --replace to discard it for the backup's.")
        connection.execute(f"DROP TABLE {', '.join(tables)}")


def _run(connection: Connection, lines: Iterator[bytes]) -> None:
    """What psql would do with them, but inside our transaction."""
    statements: list[bytes] = []
    for line in lines:
        if line.startswith(b"COPY "):
            connection.execute(b"".join(statements))
            statements = []
            with connection.cursor().copy(line) as copy:
                for row in takewhile(b"\\.\n".__ne__, lines):
                    copy.write(row)
        elif not _SKIPPED.match(line):
            statements.append(line)
    connection.execute(b"".join(statements))
