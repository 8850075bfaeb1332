"""Finding out who holds a token or an app key."""

from typing import NamedTuple

from briscola.store.database import Session
from briscola.store.query import Query


class Credential(NamedTuple):
    digest: bytes
    is_app_key: bool = False
    app_user: str | None = None


class Caller(NamedTuple):
    """A player, an app acting as itself (no `player_id`), or nobody."""

    player_id: str | None = None
    app_id: str | None = None
    pool: str = ""
    token_id: str | None = None


# By `Credential.is_app_key`. Each gives the columns of a Caller, or no row.
CALLER_SQL = {
    False: """
        SELECT p.id, p.app_id, p.pool, t.id AS token_id
        FROM tokens t JOIN players p ON p.id = t.player_id WHERE t.digest = :digest""",
    True: """
        SELECT p.id, a.id AS app_id, a.pool, NULL AS token_id
        FROM apps a LEFT JOIN players p ON p.app_id = a.id AND p.app_user = :app_user WHERE a.digest = :digest""",
}
_FIND = {is_app_key: Query(statement) for is_app_key, statement in CALLER_SQL.items()}


def find(session: Session, credential: Credential) -> Caller | None:
    row = session.one(_FIND[credential.is_app_key], digest=credential.digest, app_user=credential.app_user)
    return None if row is None else Caller(*row)
