"""One step of each kind of work on games. Each returns whether there may be more."""

from datetime import timedelta

from gevent.pool import Pool

from briscola.games import bot_turns, timeouts
from briscola.games.service import Service
from briscola.store import due, pruning
from briscola.worker.loop import surviving

# Short, so that a dead worker delays little. Doing an item twice is harmless: only one save can win.
_LEASE = timedelta(seconds=5)
_CLOCKS_AT_A_TIME = 50
_CLOCKS_AT_ONCE = 4


def attend_to_clocks(service: Service) -> bool:
    def attend(game_id: str) -> None:
        with surviving("deadlines", game_id):
            timeouts.attend(service, game_id)

    with service.db.session() as session:
        game_ids = due.claim_clocks(session, _CLOCKS_AT_A_TIME, _LEASE)
    Pool(_CLOCKS_AT_ONCE).map(attend, game_ids)
    return len(game_ids) == _CLOCKS_AT_A_TIME


def play_a_bot_turn(service: Service) -> bool:
    with service.db.session() as session:
        game_ids = due.claim_bot_turns(session, 1, _LEASE)
    for game_id in game_ids:
        with surviving("bots", game_id):
            bot_turns.play_bot_turn(service, game_id)
    return bool(game_ids)


def prune(service: Service) -> bool:
    with service.db.session() as session:
        return pruning.prune(session)
