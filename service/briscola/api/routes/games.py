from datetime import datetime
from functools import partial

from flask import Response, after_this_request, jsonify
from werkzeug.http import generate_etag, parse_etags

from briscola import telemetry
from briscola.api import client
from briscola.api.auth import credential, optional_credential
from briscola.api.blueprint import GAME_ID, Blueprint, path_id
from briscola.api.extension import service
from briscola.api.long_poll import LongPoll
from briscola.api.schemas import cursors
from briscola.api.schemas.game import Game, GameList, InvitedTable
from briscola.api.schemas.headers import ETAG, LOCATION, CacheHeader, IdempotencyHeader
from briscola.api.schemas.new_games import Joining, Leaving, NewGame, request_of
from briscola.api.schemas.requests import GameQuery, GamesQuery, club_choice_of
from briscola.db.wakeups import game_topic
from briscola.models import Json
from briscola.services import identity
from briscola.services.reading import games, lists
from briscola.services.seating import joining, leaving, opening

blp = Blueprint("games", __name__, description="Open, join, read and leave games.")

THE_GAME = "The game, as you may see it."


@blp.post("/v1/games")
@blp.authenticated()
@blp.errors("idempotency_key_reused", "not_found", "not_finished", "club_full", "on_holiday")
@blp.arguments(NewGame)
@blp.arguments(IdempotencyHeader, location="headers")
@blp.response(
    201,
    Game,
    description="The new game; or, for a repeated key, the same game as it now stands.",
    headers=LOCATION,
)
def create_game(body: Json, headers: Json) -> tuple[Json, dict[str, str]]:
    """Open a table

    You take seat 0, any `players` are invited to the next, and bots take the last. The cards are dealt as
    soon as every seat is taken; until then, share the `invite`. Send an `Idempotency-Key`, so that a retry
    makes no second game.
    """
    game = opening.create_game(service(), credential(), request_of(body), headers.get("key"))
    telemetry.note(game_id=game["id"])
    return game, {"Location": f"/v1/games/{game['id']}"}


@blp.get("/v1/games")
@blp.authenticated()
@blp.errors("not_found")
@blp.arguments(GamesQuery, location="query")
@blp.response(200, GameList, description="A page of your games.")
def list_games(query: Json) -> Json:
    """List your games, your inbox or your invitations

    Newest first. With `turn=me`, only those that await your card, nearest deadline first; add `wait` and
    one held request covers all of your games. An app key with no `Briscola-Player` gets all of its users'
    games, with no hand; in its inbox, each is as its user in turn sees it, who is named in `you.app_user`.
    With `club_id` or `app_club`, all of that club's games, whoever plays them.
    """
    filters = lists.Filters(
        query.get("status"), query.get("tag"), query.get("order") == "finished", club_choice_of(query)
    )
    listed = "finished" if filters.by_finish else "games"
    kind, limit = "inbox" if "turn" in query else "invited" if "invited" in query else listed, query["limit"]
    position = cursors.position(kind, query, datetime, str)
    if kind == listed:
        return cursors.paged(kind, lists.list_games(service(), credential(), filters, position, limit))
    caller = identity.caller_of(service(), credential())
    read = partial(
        lists.read_inbox if kind == "inbox" else lists.read_invitations,
        service(),
        after=position,
        limit=limit,
        filters=filters,
    )
    with LongPoll(lists.inbox_watch(caller).topic, query.get("wait")) as poll:
        return cursors.paged(kind, poll.until_callers(read, caller, lambda page: bool(page.items)))


@blp.get("/v1/invites/<code>", parameters=path_id("The invite's code.", "K7MQ2-XWD9P", "code"))
@blp.authenticated(optional=True)
@blp.response(200, InvitedTable, description="The table that it is for.")
def get_invite(code: str) -> Json:
    """See where an invite leads

    Before joining, or signing up. A wrong code counts as a wrong invite.
    """
    return joining.read_invite(service(), optional_credential(), code, client.address())


@blp.post("/v1/games/join")
@blp.authenticated()
@blp.errors("not_found", "not_member", "game_full", "club_full", "on_holiday")
@blp.arguments(Joining)
@blp.response(200, Game, description=THE_GAME)
def join_game(body: Json) -> Json:
    """Sit down by invite

    Takes the lowest free seat. Someone who is seated already just gets the game, so a retry is safe.
    """
    game = joining.join_game(
        service(), credential(), body["invite"], body.get("entropy", ""), client.address()
    )
    telemetry.note(game_id=game["id"])
    return game


@blp.get("/v1/games/<id>", parameters=GAME_ID)
@blp.authenticated(optional=True)
@blp.arguments(GameQuery, location="query")
@blp.arguments(CacheHeader, location="headers")
@blp.alt_response(304, description="Your copy is current.", headers=ETAG, success=True)
@blp.response(200, Game, description=THE_GAME, headers=ETAG)
def get_game(query: Json, headers: Json, id: str) -> Json:
    """Read a game, or wait for your turn

    A public game needs no token. With `wait`, the reply is held until it is your turn or the game is
    over; with `wait` and `after`, until `version` is above `after`, or the view changes with no event, as
    for a new name or a message. Send `If-None-Match` too, and such a change is not missed between two waits.
    When the time runs out you get the game as it stands.
    """
    read = partial(games.read_game, service(), game_id=id)
    with LongPoll(game_topic(id), query.get("wait")) as poll:
        game = (
            poll.until_version(read, query["after"], partial(_differs, headers.get("known")))
            if "after" in query
            else poll.until_turn(read(optional_credential()))
        )
    after_this_request(partial(_make_conditional, headers.get("known")))
    return game


@blp.post("/v1/games/<id>/start", parameters=GAME_ID)
@blp.authenticated()
@blp.errors("not_seated", "too_few_players", "game_over", "on_holiday")
@blp.response(200, Game, description=THE_GAME)
def start_game(id: str) -> Json:
    """Deal to those who have come

    For the creator of a waiting table, or their app's key. Two seats at least must be taken, by people or bots.
    The empty seats are removed, so `rules.seats` and a player's seat may change. Repeating it is harmless.
    """
    return joining.start(service(), credential(), id)


@blp.post("/v1/games/<id>/leave", parameters=GAME_ID)
@blp.authenticated()
@blp.errors("not_seated", "already_started")
@blp.arguments(Leaving)
@blp.response(200, Game, description=THE_GAME)
def leave_game(body: Json, id: str) -> Json:
    """Leave a game

    While the table is waiting, this frees your seat, or cancels the game if you opened it, as it does a search.
    In play it resigns: the service plays your cards, and you can still watch. Repeating it is harmless.
    """
    return leaving.leave_game(service(), credential(), id, body.get("only_if_waiting", False))


def _differs(known: str | None, game: Json) -> bool:
    if known is None:
        return False
    return not parse_etags(known).contains_weak(generate_etag(jsonify(Game().dump(game)).get_data()))


def _make_conditional(known: str | None, response: Response) -> Response:
    """Not `@blp.etag`, whose 304 has no ETag. A hash of the view follows renames, and tells no more than it does."""
    response.add_etag()
    response.headers.update({"Cache-Control": "private, no-cache", "Vary": "Authorization, Briscola-Player"})
    if parse_etags(known).contains_weak(response.get_etag()[0] or ""):
        response.status_code = 304
    return response
