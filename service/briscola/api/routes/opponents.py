from datetime import datetime

from flask import Response

from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas.accounts import Leaderboard, Profile
from briscola.api.schemas.game import Game, GameList
from briscola.api.schemas.requests import MatchRequest, PageQuery, Sitting, options_of
from briscola.games import matchmaking, ratings, rematch

resource = Resource("opponents", "The lobby, matchmaking, rematches and ratings.")


@resource.operation(
    "GET", "/v1/lobby", {200: Reply("A page of tables.", GameList)}, auth="optional", query=PageQuery
)
def list_lobby(call: Call) -> Response:
    """List the public tables with a free seat

    Oldest first, each with its `invite`. A table whose creator has gone quiet is left out. An app's users
    see only each other's tables, unless the operator has shared the app.
    """
    position = call.cursor("lobby", datetime, str)
    return call.reply_page(
        "lobby", matchmaking.list_lobby(call.service, call.maybe, position, call.query["limit"])
    )


@resource.operation(
    "POST",
    "/v1/matchmaking",
    {200: Reply("Your table: `waiting`, or `playing` if you filled it.", Game)},
    body=MatchRequest,
    headers=["Idempotency-Key"],
    errors=["idempotency_key_reused"],
)
def find_match(call: Call) -> Response:
    """Find a rated game

    Seats you at the oldest public table with the same rules, or opens one. Repeating it while you wait
    returns the same table. Send an `Idempotency-Key` to get that table even if it has filled since. Then
    wait on the game; to give up, leave it.
    """
    options, entropy = options_of(call.body)._replace(visibility="public"), call.body.get("entropy", "")
    return call.reply(
        matchmaking.find_match(call.service, call.credential, options, entropy, call.idempotency_key)
    )


@resource.operation(
    "POST",
    "/v1/games/{id}/rematch",
    {200: Reply("The successor.", Game)},
    body=Sitting,
    errors=["not_seated", "not_finished", "game_full"],
)
def ask_for_rematch(call: Call, game_id: str) -> Response:
    """Play again

    A finished game has one successor, however many ask: the same rules and seats, with the deal passed on
    and no stacked decks. Each caller takes their own seat, and bots sit down at once. The seat of someone
    who left is open to the invite. To decline, leave the successor.
    """
    entropy = call.body.get("entropy", "")
    return call.reply(rematch.ask_for_rematch(call.service, call.credential, game_id, entropy))


@resource.operation("GET", "/v1/players/{id}", {200: Reply("The player.", Profile)}, auth="optional")
def get_player(call: Call, player_id: str) -> Response:
    """Read a player's name, rating and record

    Only rated games count, so nothing here tells of a private one.
    """
    return call.reply(ratings.read_profile(call.service, call.maybe, player_id))


@resource.operation(
    "GET",
    "/v1/leaderboard",
    {200: Reply("A page of players.", Leaderboard)},
    auth="optional",
    query=PageQuery,
)
def get_leaderboard(call: Call) -> Response:
    """List the best players

    Those whose rating has settled, best first. An app has a board of its own, unless the operator has
    shared it.
    """
    position = call.cursor("leaderboard", int, str)
    page = ratings.read_leaderboard(call.service, call.maybe, position, call.query["limit"])
    return call.reply_page("leaderboard", page)
