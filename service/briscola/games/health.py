"""How the database and the background work are doing."""

from briscola.games.service import Service
from briscola.store import due, migrate


def is_ready(service: Service) -> bool:
    with service.db.session() as session:
        return migrate.is_migrated(session)


def overdue_seconds(service: Service) -> dict[str, float]:
    with service.db.session() as session:
        return due.overdue_seconds(session)
