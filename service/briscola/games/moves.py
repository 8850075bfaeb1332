"""A person plays a card, or asks which one to play."""

from briscola import engine
from briscola.games import access, limits, turns
from briscola.games.changes import change
from briscola.games.errors import Refusal
from briscola.games.reading import Glance, glance_at
from briscola.games.service import Service
from briscola.games.views import Json, game_view
from briscola.store import history
from briscola.store.callers import Caller, Credential
from briscola.store.database import Session
from briscola.store.table import Table


def play_card(
    service: Service, credential: Credential, game_id: str, number: int, card: engine.Card
) -> tuple[Json, Glance, bool]:
    """The game, and whether the move is new rather than a repeat."""
    with service.db.session() as session:
        caller, table = access.open_game(service, session, credential, game_id)

        def decide(table: Table) -> turns.Step | None:
            if _is_repeat(session, table, table.seat_of(caller.player_id), number, card):
                return None
            seat = _seat_in_turn(table, caller, number)
            try:
                return turns.lay_card(table, seat, card)
            except engine.IllegalMove as error:
                raise Refusal(error.code, str(error), game=game_view(table, caller)) from None

        table, played = change(service.settings, session, table, decide)
    return game_view(table, caller), glance_at(table, caller), played


def view_for_hint(service: Service, credential: Credential, game_id: str) -> engine.View:
    """All that the adviser is told: the caller's own view."""
    with service.db.session() as session:
        caller, table = access.open_game(service, session, credential, game_id)
        access.seat_for_acting(table, caller)
        if len(table.player_ids) > 1:
            raise Refusal("hint_not_allowed", "Hints are for tables where everyone else is a bot.")
        _seat_in_turn(table, caller, table.next_move)
        limits.spend(service.settings, session, "hints", caller)
    return turns.turn_view(table)


def _is_repeat(session: Session, table: Table, seat: int | None, number: int, card: engine.Card) -> bool:
    if seat is None or table.game is None or not 0 < number < table.game.next_move:
        return False
    played = history.move(session, table.id, number)
    return played is not None and (played.seat, played.card) == (seat, card)


def _seat_in_turn(table: Table, caller: Caller, number: int | None) -> int:
    seat = access.seat_for_acting(table, caller)
    if table.status == "waiting":
        code, detail = "not_started", "The cards are dealt when the last seat is taken: share the invite."
    elif table.status != "playing":
        code, detail = "game_over", f"The game is {table.status}: no more cards can be played."
    elif number != table.next_move:
        code, detail = (
            "move_conflict",
            f"The next move is number {table.next_move}: choose again from `game`.",
        )
    elif seat != (turn := turns.game_of(table).deal.turn):
        code, detail = (
            "not_your_turn",
            f"Seat {turn} is to play: add ?wait=25 to a call to wait for your turn.",
        )
    else:
        return seat
    raise Refusal(code, detail, game=game_view(table, caller))
