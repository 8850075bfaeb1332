from datetime import datetime
from functools import partial

from flask import Response

from briscola.api import waiting
from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas.game import Game, GameList, GameRecord
from briscola.api.schemas.requests import GameQuery, GamesQuery, Joining, NewGame, options_of
from briscola.games import reading, records, seating

resource = Resource("games", "Opening, joining, reading and leaving games.")

THE_GAME = Reply("The game, as you may see it.", Game)


@resource.operation(
    "POST",
    "/v1/games",
    {201: Reply("The new game; or, for a repeated key, the same game as it now stands.", Game, ["Location"])},
    body=NewGame,
    headers=["Idempotency-Key"],
    errors=["idempotency_key_reused"],
)
def create_game(call: Call) -> Response:
    """Open a table

    You take seat 0, and bots the last seats. The cards are dealt as soon as every seat is taken; until
    then, share the `invite`. Send an `Idempotency-Key`, so that a retry makes no second game.
    """
    entropy = call.body.get("entropy", "")
    game = seating.create_game(
        call.service, call.credential, options_of(call.body), entropy, call.idempotency_key
    )
    return call.reply(game, 201, ("Location", f"/v1/games/{game['id']}"))


@resource.operation("GET", "/v1/games", {200: Reply("A page of your games.", GameList)}, query=GamesQuery)
def list_games(call: Call) -> Response:
    """List your games, or your inbox

    Newest first. With `turn=me`, only those that await your card, nearest deadline first; add `wait` and
    one held request covers all of your games. An app key with no `Briscola-Player` gets the inbox of all
    its users, each game as its user in turn sees it, with that user's id in `you.app_user`.
    """
    kind, limit = "inbox" if "turn" in call.query else "games", call.query["limit"]
    position = call.cursor(kind, datetime, str)
    if kind == "inbox":
        page = waiting.for_inbox(
            call, partial(reading.read_inbox, call.service, call.credential, position, limit)
        )
    else:
        page = reading.list_games(call.service, call.credential, call.query.get("status"), position, limit)
    return call.reply_page(kind, page)


@resource.operation(
    "POST", "/v1/games/join", {200: THE_GAME}, body=Joining, errors=["not_found", "game_full"]
)
def join_game(call: Call) -> Response:
    """Sit down by invite

    Takes the lowest free seat. Someone who is seated already just gets the game, so a retry is safe.
    """
    entropy = call.body.get("entropy", "")
    return call.reply(
        seating.join_game(call.service, call.credential, call.body["invite"], entropy, call.address)
    )


@resource.operation(
    "GET",
    "/v1/games/{id}",
    {200: THE_GAME._replace(headers=["ETag"]), 304: Reply("Your copy is current.", headers=["ETag"])},
    auth="optional",
    query=GameQuery,
    headers=["If-None-Match"],
)
def get_game(call: Call, game_id: str) -> Response:
    """Read a game, or wait for your turn

    A public game needs no token. With `wait`, the reply is held until it is your turn or the game is
    over; with `wait` and `after`, until `version` is above `after`. When the time runs out you get the
    game as it stands.
    """
    if "after" in call.query:
        read = partial(reading.read_game, call.service, call.maybe, game_id)
        return call.reply_unless_known(waiting.for_version(call, game_id, call.query["after"], read))
    return call.reply_unless_known(waiting.for_turn(call, game_id))


@resource.operation("POST", "/v1/games/{id}/leave", {200: THE_GAME}, errors=["not_seated"])
def leave_game(call: Call, game_id: str) -> Response:
    """Leave a game

    While the table is waiting, this frees your seat, or cancels the game if you opened it. In play it
    resigns: the service plays your cards, and you can still watch. Repeating it is harmless.
    """
    return call.reply(seating.leave_game(call.service, call.credential, game_id))


@resource.operation(
    "GET",
    "/v1/games/{id}/record",
    {200: Reply("The whole game.", GameRecord)},
    auth="optional",
    errors=["not_finished"],
)
def get_record(call: Call, game_id: str) -> Response:
    """Read a finished game in full

    Every deck and move, with the secret and the salt: enough to replay the game and to check its
    shuffle, as `briscola verify` does.
    """
    return call.reply(records.read_record(call.service, call.maybe, game_id))
