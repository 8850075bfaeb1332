"""What an operator does with apps."""

from briscola.config import SetupError
from briscola.games import ids
from briscola.games.service import Service
from briscola.store import apps
from briscola.store.database import Session

MAX_NAME = 60


def create(service: Service, name: str, shared: bool) -> tuple[str, str]:
    """The app's id and its key."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise SetupError(f"An app's name is 1 to {MAX_NAME} characters, with no control characters.")
    app_id, key = ids.new_id("a"), ids.new_app_key()
    with service.db.session(patient=True) as session:
        if not apps.add(session, app_id, name, ids.digest(key), "" if shared else app_id):
            raise SetupError(
                f"There is an app called {name!r} already: `briscola apps rotate` gives it a new key."
            )
    return app_id, key


def every(service: Service) -> list[apps.App]:
    with service.db.session(patient=True) as session:
        return apps.every(session)


def rotate(service: Service, id_or_name: str) -> str:
    """A new key for the same users. The old one stops working."""
    key = ids.new_app_key()
    with service.db.session(patient=True) as session:
        apps.set_key(session, _id_of(session, id_or_name), ids.digest(key))
    return key


def revoke(service: Service, id_or_name: str) -> None:
    with service.db.session(patient=True) as session:
        apps.revoke(session, _id_of(session, id_or_name))


def share(service: Service, id_or_name: str, shared: bool) -> None:
    with service.db.session(patient=True) as session:
        app_id = _id_of(session, id_or_name)
        apps.set_pool(session, app_id, "" if shared else app_id)


def _id_of(session: Session, id_or_name: str) -> str:
    app = apps.find(session, id_or_name) if id_or_name.isprintable() else None
    if app is None:
        raise SetupError(f"There is no app {id_or_name!r}: `briscola apps list` shows them all.")
    return app.id
