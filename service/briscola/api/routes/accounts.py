from datetime import datetime

from flask import Response

from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas.accounts import Account, IssuedToken, SignedUp, TokenList
from briscola.api.schemas.requests import AccountChange, NewPlayer, NewToken, PageQuery
from briscola.games import access, accounts
from briscola.games.errors import invalid

resource = Resource("accounts", "Signing up, your name, and your devices.")

_THE_ACCOUNT = {200: Reply("Your account.", Account)}


@resource.operation(
    "POST",
    "/v1/players",
    {201: Reply("The account, with its first token.", SignedUp, ["Location"])},
    auth="none",
    body=NewPlayer,
    errors=["rate_limited"],
)
def create_player(call: Call) -> Response:
    """Sign up

    A name is all that it takes. The token is the account's only key, and is shown only now. If the reply
    is lost, sign up again: an unused account does no harm.
    """
    if "HTTP_BRISCOLA_PLAYER" in call.environ:
        detail = "An app's users need no sign-up: name one on any other call, and set their name with PATCH /v1/me."
        raise invalid({"parameter": access.APP_USER_HEADER, "detail": detail})
    player = accounts.sign_up(call.service, call.body["name"], call.address)
    return call.reply(player, 201, ("Location", f"/v1/players/{player['id']}"))


@resource.operation("GET", "/v1/me", _THE_ACCOUNT)
def get_me(call: Call) -> Response:
    """Read your account

    Also the way to check a token.
    """
    return call.reply(accounts.read_account(call.service, call.credential))


@resource.operation("PATCH", "/v1/me", _THE_ACCOUNT, body=AccountChange)
def update_me(call: Call) -> Response:
    """Change your name

    It shows at once in all of your games. An app's users are called "Player" until it renames them.
    """
    return call.reply(accounts.read_account(call.service, call.credential, call.body.get("name")))


@resource.operation("DELETE", "/v1/me", {204: Reply("The account is erased.")})
def delete_me(call: Call) -> Response:
    """Erase your account

    Leaves all of your games, and erases your name, tokens and webhook. Opponents keep their games, in
    which you show as "Deleted player". A repeat gets 401, which means that it is done. An app's user
    starts a new account with the next call that names them.
    """
    accounts.erase_account(call.service, call.credential)
    return call.reply_nothing()


@resource.operation("POST", "/v1/me/tokens", {201: Reply("The new token.", IssuedToken)}, body=NewToken)
def create_token(call: Call) -> Response:
    """Make a token for another device

    It can do all that your first one can, and is shown only now.
    """
    return call.reply(accounts.add_token(call.service, call.credential, call.body.get("label")), 201)


@resource.operation("GET", "/v1/me/tokens", {200: Reply("A page of tokens.", TokenList)}, query=PageQuery)
def list_tokens(call: Call) -> Response:
    """List your tokens

    Their ids and labels, oldest first. The tokens themselves are not stored.
    """
    position = call.cursor("tokens", datetime, str)
    return call.reply_page(
        "tokens", accounts.list_tokens(call.service, call.credential, position, call.query["limit"])
    )


@resource.operation("DELETE", "/v1/me/tokens/{id}", {204: Reply("The token no longer works.")})
def revoke_token(call: Call, token_id: str) -> Response:
    """Revoke a token

    It stops working at once, on every replica. Revoking your last one locks you out for good. A repeat
    gets 404, which means that it is done.
    """
    accounts.revoke_token(call.service, call.credential, token_id)
    return call.reply_nothing()
