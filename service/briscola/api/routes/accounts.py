from datetime import datetime

from flask import request

from briscola.api import client
from briscola.api.auth import credential, offered_credential
from briscola.api.blueprint import Blueprint, path_id
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.schemas import cursors, examples
from briscola.api.schemas.accounts import (
    Account,
    AccountChange,
    IssuedToken,
    NewPlayer,
    NewToken,
    Recovery,
    RecoveryCode,
    SignedUp,
    SignIn,
    TokenList,
)
from briscola.api.schemas.headers import LOCATION
from briscola.api.schemas.requests import PageQuery
from briscola.errors import invalid
from briscola.models import Json
from briscola.services import identity
from briscola.services.accounts import players, recovery, tokens
from briscola.services.accounts.oidc import sign_in as oidc

blp = Blueprint(
    "accounts", __name__, description="Sign up, sign in on other devices, and manage your account."
)


@blp.post("/v1/players")
@blp.errors("rate_limited", "unauthenticated")
@blp.arguments(NewPlayer)
@blp.response(201, SignedUp, description="The account, with its first token.", headers=LOCATION)
def create_player(body: Json) -> tuple[Json, dict[str, str]]:
    """Sign up

    A name is all that it takes. The token is shown only now, and is the account's only key until you make
    another, or a recovery code. If the reply is lost, sign up again: an unused account does no harm. A
    service that admits only its apps' users answers 401.
    """
    if identity.APP_USER_HEADER in request.headers:
        detail = "An app's users need no sign-up: name one on any other call, and set their name with PATCH /v1/me."
        raise invalid({"parameter": identity.APP_USER_HEADER, "detail": detail})
    player = players.sign_up(
        service(), body["name"], client.address(), body.get("label"), body.get("program", False)
    )
    return player, {"Location": f"/v1/players/{player['id']}"}


@blp.post("/v1/sign-in")
@blp.doc(security=[{"bearer": []}, {}])
@blp.errors("unauthenticated", "insufficient_scope", "account_unclaimed", "rate_limited")
@blp.arguments(SignIn)
@blp.response(200, SignedUp, description="The account, with a new token for this device.")
def sign_in(body: Json) -> Json:
    """Sign in with an OpenID Connect provider

    The operator must have run `briscola apps trust`. Keep the token that you get: it works whether or not
    the provider does. A repeat replaces the token that this ID token gave before. At the cap on tokens, a
    new ID token revokes the oldest.

    Send a guest's bearer token too. If the user has no account yet, the guest's becomes theirs, with all
    that it has, and `linked` is true. If they have one, you get that, and the guest's is untouched. Any
    other bearer token is ignored, except that an unclaimed account opens for one of its own.
    """
    attempt = oidc.begin(service(), body["id_token"])
    ticket().leave()  # a slow provider must not keep a place from a move
    login = oidc.verify(attempt)
    ticket().enter()
    device = oidc.Device(client.address(), body.get("name"), body.get("label"), offered_credential())
    return oidc.finish(service(), attempt, login, device)


@blp.post("/v1/recover")
@blp.errors("unauthenticated", "rate_limited")
@blp.arguments(Recovery)
@blp.response(200, SignedUp, description="The account, with a new token for this device.")
def recover_account(body: Json) -> Json:
    """Get your account back with a recovery code

    The code goes on working, and so do your other tokens: sign out a lost phone afterwards. At the cap on
    tokens, the oldest is revoked. A wrong code gets 401. A banned player's new token can only export or
    erase the account.
    """
    return recovery.recover(service(), body["code"], client.address(), body.get("label"))


@blp.get("/v1/me")
@blp.authenticated()
@blp.response(200, Account, description="Your account.")
def get_me() -> Json:
    """Read your account

    Also the way to check a token.
    """
    return players.read_account(service(), credential())


@blp.patch("/v1/me")
@blp.authenticated()
@blp.arguments(AccountChange)
@blp.response(200, Account, description="Your account.")
def update_me(body: Json) -> Json:
    """Change your name or settings

    Send only what changes. A name shows at once in all of your games. An app's users are called "Player"
    until it renames them.
    """
    return players.change_account(service(), credential(), body)


@blp.delete("/v1/me")
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.response(204, description="The account is erased.")
def delete_me() -> None:
    """Erase your account

    Leaves all of your games, and erases your name, tokens and webhook. Opponents keep their games, in
    which you show as "Deleted player". A repeat gets 401, which means that it is done. An app's user
    starts a new account with the next call that names them. It also works for a banned player; an app's
    user who returns is still banned.
    """
    players.erase_account(service(), credential())


@blp.post("/v1/me/recovery-code")
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.response(201, RecoveryCode, description="The new code.")
def create_recovery_code() -> Json:
    """Make a recovery code

    Whoever has it can open the account with `POST /v1/recover`. It replaces any earlier code, so if the
    reply is lost, make another. A token with a scope or an expiry cannot make one.

    The code ends when another device signs out the one that made it, since a thief could have made it.
    `has_recovery_code` in `GET /v1/me` then becomes false.
    """
    return recovery.make_code(service(), credential())


@blp.post("/v1/me/tokens")
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.arguments(NewToken)
@blp.response(201, IssuedToken, description="The new token.")
def create_token(body: Json) -> Json:
    """Make a token for another device

    It is shown only now. With no `scope` it can do all that your first one can. It expires no later
    than the token that made it, and is not revoked with it.
    """
    return tokens.add_token(
        service(), credential(), body.get("label"), body.get("scope"), body.get("expires_in")
    )


@blp.get("/v1/me/tokens")
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.arguments(PageQuery, location="query")
@blp.response(200, TokenList, description="A page of tokens.")
def list_tokens(query: Json) -> Json:
    """List your tokens

    Those that still work, oldest first. The tokens themselves are not stored.
    """
    after = cursors.position("tokens", query, datetime, str)
    return cursors.paged("tokens", tokens.list_tokens(service(), credential(), after, query["limit"]))


@blp.delete("/v1/me/tokens")
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.response(204, description="No other token of yours works.")
def revoke_other_tokens() -> None:
    """Sign out everywhere else

    Revokes every token but the one in this request, with the webhook, push subscriptions and recovery code
    that they set. With an app's key, it revokes all of that user's. `POST /v1/sign-in` then needs a new login
    at the provider.
    """
    tokens.revoke_other_tokens(service(), credential())


@blp.delete(
    "/v1/me/tokens/<id>",
    parameters=path_id("The token's id, not the token itself; or `current`.", examples.TOKEN["id"]),
)
@blp.authenticated()
@blp.errors("insufficient_scope")
@blp.response(204, description="The token no longer works.")
def revoke_token(id: str) -> None:
    """Revoke a token

    It stops working at once, on every replica, and so does whatever it subscribed, and a recovery code that
    it made. A repeat gets 404, which means that it is done.

    Any token can sign itself out with `current`, which keeps the recovery code. A repeat of that gets 401.
    Revoking your last token locks you out for good, unless you have a code or an app signs you in.
    """
    tokens.revoke_token(service(), credential(), id)
