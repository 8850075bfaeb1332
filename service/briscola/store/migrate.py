"""Bringing a database up to this release's schema."""

from functools import cache
from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError

from briscola.config import SetupError
from briscola.store.database import Connection, Session, connect
from briscola.store.query import Query

VERSION_TABLE = "briscola_schema_version"
LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtextextended('briscola migrate', 0))"

_HAS_VERSION = Query(f"SELECT to_regclass('{VERSION_TABLE}') IS NOT NULL")
_VERSION = Query(f"SELECT version_num FROM {VERSION_TABLE}")


def alembic_config() -> Config:
    package = Path(__file__).parent.parent
    installed, checkout = package / "migrations", package.parent.parent / "migrations"
    config = Config()
    config.set_main_option(
        "script_location", str(installed if installed.is_dir() else checkout).replace("%", "%%")
    )
    return config


@cache
def known_versions() -> tuple[str, ...]:
    """Newest first."""
    return tuple(script.revision for script in ScriptDirectory.from_config(alembic_config()).walk_revisions())


def stored_version(session: Session) -> str | None:
    return str(session.value(_VERSION)) if session.value(_HAS_VERSION) else None


def is_migrated(session: Session) -> bool:
    """A newer schema counts, so that replicas stay ready while the next release replaces them."""
    version = stored_version(session)
    return version is not None and version not in known_versions()[1:]


def refuse_newer(version: str | None, subject: str) -> None:
    if version is not None and version not in known_versions():
        raise SetupError(
            f"{subject} was written by a newer release (schema {version}; this one knows up to "
            f"{known_versions()[0]}) and has not been touched: run that release or a later one."
        )


def require_utf8(connection: Connection) -> None:
    if connection.info.parameter_status("server_encoding") != "UTF8":
        connection.close()
        raise SetupError("The database must use the UTF8 encoding: create it with ENCODING 'UTF8'.")


def migrate(url: str) -> None:
    """Safe to run from any number of processes at once. All of it commits, or none."""
    driver = connect_or_explain(url)
    require_utf8(driver)
    driver.autocommit = False
    engine = create_engine("postgresql+psycopg://", creator=lambda: driver, poolclass=NullPool)
    try:
        with engine.begin() as connection:
            connection.execute(text(LOCK_SCHEMA))
            refuse_newer(stored_version(Session(driver)), "The database")
            config = alembic_config()
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except (DBAPIError, psycopg.Error) as error:
        cause = reason(getattr(error, "orig", error))
        raise SetupError(f"The database could not be migrated, and has not been changed: {cause}.") from None


def connect_or_explain(url: str) -> Connection:
    try:
        return connect(url)
    except (psycopg.Error, UnicodeError) as error:
        raise SetupError(f"Cannot use the database in BRISCOLA_DATABASE_URL: {reason(error)}.") from None


def reason(error: BaseException) -> str:
    first_line = str(error).partition("\n")[0]
    return " ".join(first_line.removeprefix("connection failed:").replace("FATAL:", "").split()).rstrip(".")
