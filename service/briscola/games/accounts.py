"""Signing up, devices, and erasing an account."""

from briscola.games import access, ids, limits
from briscola.games.errors import Refusal, unauthenticated
from briscola.games.pages import Page, page_of
from briscola.games.ratings import profile
from briscola.games.seating import get_up
from briscola.games.service import Service
from briscola.games.views import Json
from briscola.store import games, players, ratings, seats, tokens, webhooks
from briscola.store.callers import Credential
from briscola.store.database import Session

ERASED_NAME = "Deleted player"


def sign_up(service: Service, name: str, address: str) -> Json:
    player_id = ids.new_id("p")
    with service.db.session() as session, session.transaction():
        limits.spend(service.settings, session, "signups", address)
        players.add(session, player_id, name, None, None, pool="")
        token = _issue_token(session, player_id, None)["token"]
    return {"id": player_id, "name": name, "token": token}


def read_account(service: Service, credential: Credential, new_name: str | None = None) -> Json:
    with service.db.session() as session:
        player_id = access.player_id_of(access.identify(service, session, credential))
        if new_name is not None:
            players.rename(session, player_id, new_name)
        player = players.get(session, player_id)
        if player is None:
            raise unauthenticated()
        shown = profile(player.id, player.name, ratings.get(session, player.id))
    return (
        shown | {"created_at": player.created_at} | ({"app_user": player.app_user} if player.app_user else {})
    )


def erase_account(service: Service, credential: Credential) -> None:
    """Games are left one by one, and the tokens go last, so that a call that fails midway can be repeated."""
    with service.db.session() as session:
        player_id = access.player_id_of(access.identify(service, session, credential))
    left: set[str] = set()
    while True:
        with service.db.session() as session, session.transaction():
            players.lock(session, player_id)  # nobody sits down while this is held
            remaining = seats.open_game_ids(session, player_id) - left
            if not remaining:
                webhooks.remove(session, player_id)
                players.erase(session, player_id, ERASED_NAME)
                return
        for game_id in remaining:
            with service.db.session() as session:
                if table := games.load(session, game_id):
                    get_up(service.settings, session, table, player_id)
        left |= remaining


def add_token(service: Service, credential: Credential, label: str | None) -> Json:
    with service.db.session() as session:
        player_id = access.player_id_of(access.identify(service, session, credential))
        with session.transaction():
            if players.lock(session, player_id) is None:
                raise unauthenticated()
            limits.cap(service.settings, "tokens", tokens.count(session, player_id))
            return _issue_token(session, player_id, label)


def list_tokens(service: Service, credential: Credential, after: seats.Position | None, limit: int) -> Page:
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        rows = tokens.oldest(session, access.player_id_of(caller), after or seats.FIRST, limit + 1)
    return page_of(
        rows,
        limit,
        lambda token: token._asdict() | {"current": token.id == caller.token_id},
        lambda token: (token.created_at, token.id),
    )


def revoke_token(service: Service, credential: Credential, token_id: str) -> None:
    with service.db.session() as session:
        player_id = access.player_id_of(access.identify(service, session, credential))
        if not (ids.ID_PATTERN.fullmatch(token_id) and tokens.remove(session, player_id, token_id)):
            raise Refusal("not_found", "You have no token with this id: it may be revoked already.")


def _issue_token(session: Session, player_id: str, label: str | None) -> Json:
    token = ids.new_token()
    return tokens.add(session, player_id, ids.new_id("t"), ids.digest(token), label)._asdict() | {
        "token": token
    }
