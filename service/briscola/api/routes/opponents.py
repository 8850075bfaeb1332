from datetime import datetime

from briscola import telemetry
from briscola.api.auth import credential, optional_credential
from briscola.api.blueprint import GAME_ID, PLAYER_ID, Blueprint
from briscola.api.extension import service
from briscola.api.schemas import cursors
from briscola.api.schemas.game import Game, GameList
from briscola.api.schemas.headers import IdempotencyHeader
from briscola.api.schemas.new_games import MatchRequest, Sitting, request_of
from briscola.api.schemas.profiles import Leaderboard, Profile, Stats
from briscola.api.schemas.requests import LeaderboardQuery, PageQuery, StatsQuery
from briscola.models import Json
from briscola.services.matchmaking import searching
from briscola.services.ratings import ratings, stats
from briscola.services.seating import lobby, rematch

blp = Blueprint(
    "opponents",
    __name__,
    description="Find people to play, see their ratings, and block or report them.",
)


@blp.get("/v1/lobby")
@blp.authenticated(optional=True)
@blp.arguments(PageQuery, location="query")
@blp.response(200, GameList, description="A page of tables.")
def list_lobby(query: Json) -> Json:
    """List the public tables with a free seat

    Oldest first, each with its `invite`. A table whose creator has gone quiet is left out. `searches`
    counts those who wait in matchmaking. An app's users
    see only each other's tables, unless the operator has shared the app.
    """
    after = cursors.position("lobby", query, datetime, str)
    tables, searches = lobby.list_lobby(service(), optional_credential(), after, query["limit"])
    return cursors.paged("lobby", tables) | {"searches": searches}


@blp.post("/v1/matchmaking")
@blp.authenticated()
@blp.errors("idempotency_key_reused")
@blp.arguments(MatchRequest)
@blp.arguments(IdempotencyHeader, location="headers")
@blp.response(200, Game, description="The game, or your search.")
def find_match(body: Json, headers: Json) -> Json:
    """Find a rated game

    Gives the dealt game, or else your search: a waiting game in which only you sit, with `search`. Read it,
    wait on it and leave it like any other. Searchers are paired by rating, and also fill public tables. The
    game may have another `id`, for which your search's then stands. To give up, leave with `only_if_waiting`.
    A program that has met nobody in five seconds plays the service's own bots.

    A repeat of this call is safe only with its `Idempotency-Key`: without one, once the cards are dealt, it
    starts another search.
    """
    request = request_of(body | {"visibility": "public"})
    game = searching.find_match(service(), credential(), request, headers.get("key"))
    telemetry.note(game_id=game["id"])
    return game


@blp.post("/v1/games/<id>/rematch", parameters=GAME_ID)
@blp.authenticated()
@blp.errors("not_seated", "not_member", "not_finished", "game_full", "club_full", "on_holiday")
@blp.arguments(Sitting)
@blp.response(200, Game, description="The successor.")
def ask_for_rematch(body: Json, id: str) -> Json:
    """Play again

    A finished game has one successor, however many ask: the same rules and seats, with the deal passed on
    and no stacked decks. Each caller takes their own seat, and bots sit down at once. The seat of someone
    who left is also open to the invite. If the successor was cancelled, asking makes a new one.
    """
    return rematch.ask_for_rematch(service(), credential(), id, body.get("entropy", ""))


@blp.get("/v1/players/<id>", parameters=PLAYER_ID)
@blp.authenticated(optional=True)
@blp.response(200, Profile, description="The player.")
def get_player(id: str) -> Json:
    """Read a player's name, rating and record

    Only rated games count.
    """
    return ratings.read_profile(service(), optional_credential(), id)


@blp.get("/v1/players/<id>/stats", parameters=PLAYER_ID)
@blp.authenticated(optional=True)
@blp.arguments(StatsQuery, location="query")
@blp.response(200, Stats, description="The player's figures.")
def get_stats(query: Json, id: str) -> Json:
    """Read a player's statistics, or a head-to-head

    Over their finished games, rated or not, except those begun `from` another. Private ones count
    only when you are the player, the one in `against`, or their app.
    """
    return stats.read_stats(service(), optional_credential(), id, query.get("against"))


@blp.get("/v1/leaderboard")
@blp.authenticated(optional=True)
@blp.arguments(LeaderboardQuery, location="query")
@blp.response(200, Leaderboard, description="A page of players.")
def get_leaderboard(query: Json) -> Json:
    """List the best players

    Those whose rating has settled, best first. Programs are ranked apart, with the house bots. An app has
    a board of its own, unless the operator has shared it.
    """
    below = cursors.position("leaderboard", query, int, str)
    return cursors.paged(
        "leaderboard",
        ratings.read_leaderboard(service(), optional_credential(), below, query["limit"], query["programs"]),
    )
