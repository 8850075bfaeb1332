from briscola.api.auth import credential
from briscola.api.blueprint import GAME_ID, Blueprint
from briscola.api.extension import service
from briscola.api.long_poll import LongPoll
from briscola.api.schemas.fields import move_number
from briscola.api.schemas.game import Game
from briscola.api.schemas.requests import CardChoice, MoveQuery
from briscola.db.wakeups import game_topic
from briscola.models import Json
from briscola.services.games import moves

blp = Blueprint("moves", __name__, description="Play a card, get a hint, and look up the cards' names.")

OUT_OF_TURN = ("not_seated", "not_started", "game_over", "not_your_turn")
_NUMBER = {
    "in": "path",
    "name": "n",
    "description": "The move's number: the game's `next_move`.",
    "schema": {"type": "integer", "minimum": 1, "example": 1},
}


@blp.put("/v1/games/<id>/moves/<n>", parameters=[*GAME_ID, _NUMBER])
@blp.authenticated()
@blp.errors(*OUT_OF_TURN, "move_conflict", "card_not_in_hand")
@blp.arguments(CardChoice)
@blp.arguments(MoveQuery, location="query")
@blp.alt_response(
    200,
    schema=Game,
    example=Game.EXAMPLE,
    description="You had played this very move already. Here is the game as it now stands.",
    success=True,
)
@blp.response(201, Game, description="The card is played, and durably stored.")
def play_card(body: Json, query: Json, id: str, n: str) -> tuple[Json, int]:
    """Play a card

    `n` is the game's `next_move`, which makes the call safe to repeat: a retry gets 200 and plays nothing.
    With `wait`, the reply comes when it is your turn again, so a whole game takes one call for each card.
    A refused move carries the current view as `game`.
    """
    number = move_number(n)
    with LongPoll(game_topic(id), query.get("wait")) as poll:
        played = moves.play_card(service(), credential(), id, number, body["card"])
        return poll.until_turn(played.game, moved=True), 201 if played.is_new else 200
