from briscola.api.auth import credential
from briscola.api.blueprint import GAME_ID
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.routes.moves import OUT_OF_TURN, blp
from briscola.api.schemas.coach import Hint, HintQuery, LanguageHeader, wording_of
from briscola.models import Json
from briscola.services import identity
from briscola.services.coach import hints


@blp.get("/v1/games/<id>/hint", parameters=GAME_ID)
@blp.authenticated()
@blp.errors(*OUT_OF_TURN, "hint_not_allowed")
@blp.arguments(HintQuery, location="query")
@blp.arguments(LanguageHeader, location="headers")
@blp.response(200, Hint, description="The advice.")
def get_hint(query: Json, headers: Json, id: str) -> Json:
    """Ask what to play

    The chance of winning after each of your cards, worked out from your view, and so knowing no more than
    you do. Only on your turn, and only in an unrated game where every other seat is a bot.
    """
    view = hints.view_for_hint(service(), credential(), id, query.get("instead"))
    player_id = identity.player_id_of(identity.caller_of(service(), credential()))
    ticket().leave()
    return hints.hint(service(), view, query.get("instead"), player_id, wording_of(query, headers))
