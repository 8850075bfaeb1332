import re

from flask import Response

from briscola.api import problems, waiting
from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas.game import Game, Hint
from briscola.api.schemas.requests import CardChoice, MoveQuery
from briscola.games import moves
from briscola.games.errors import invalid
from briscola.games.reading import Glance
from briscola.games.thinkers import ThinkingFailed
from briscola.games.views import Json

resource = Resource("moves", "Playing cards.")

_OUT_OF_TURN = ["not_seated", "not_started", "game_over", "not_your_turn"]


@resource.operation(
    "PUT",
    "/v1/games/{id}/moves/{n}",
    {
        201: Reply("The card is played, and durably stored.", Game),
        200: Reply("You had played this very move already. Here is the game as it now stands.", Game),
    },
    body=CardChoice,
    query=MoveQuery,
    errors=[*_OUT_OF_TURN, "move_conflict", "card_not_in_hand"],
)
def play_card(call: Call, game_id: str, number: str) -> Response:
    """Play a card

    `n` is the game's `next_move`, which makes the call safe to repeat: a retry gets 200 and plays nothing.
    With `wait`, the reply comes when it is your turn again, so a whole game takes one call for each card.
    A refused move carries the current view as `game`.
    """
    if not re.fullmatch(r"-?[0-9]{1,30}", number):
        raise invalid({"parameter": "n", "detail": "Put the game's next_move here: a whole number, from 1."})
    is_new = False

    def play() -> tuple[Json, Glance]:
        nonlocal is_new
        game, glance, is_new = moves.play_card(
            call.service, call.credential, game_id, int(number), call.body["card"]
        )
        return game, glance

    game = waiting.for_turn(call, game_id, play)
    return call.reply(game, 201 if is_new else 200)


@resource.operation(
    "GET",
    "/v1/games/{id}/hint",
    {200: Reply("The advice.", Hint)},
    errors=[*_OUT_OF_TURN, "hint_not_allowed"],
)
def get_hint(call: Call, game_id: str) -> Response:
    """Ask what to play

    What `expert` would play from your view, and so knowing no more than you do. Only on your turn, and
    only where every other seat is a bot.
    """
    view = moves.view_for_hint(call.service, call.credential, game_id)
    call.ticket.leave()
    try:
        return call.reply({"card": call.service.thinkers.card("expert", view)})
    except ThinkingFailed as error:
        raise problems.unavailable(f"There is no advice just now ({error})") from None
