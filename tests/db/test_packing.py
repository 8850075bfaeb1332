"""Reading a part of a packed game."""

from unittest.mock import patch

import pytest

from briscola import engine
from briscola.services import upkeep
from support.client import Client, ok, play_out, seat_all
from support.in_process import InProcess
from support.servers import new_database, sql
from support.staging import earlier

AGE = f"UPDATE games SET {earlier('1 hour', 'finished_at')}"


@pytest.fixture(scope="module")
def packed(postgres):
    """A game of several deals, which a seat has left, and its events before they were packed."""
    with InProcess(new_database(postgres)) as app:
        people = ada, bo, cy = [Client(app.url).sign_up() for _ in range(3)]
        game = seat_all(people, format="deals", target=3, race=True, dealer=2)
        ok(ada.move(game))
        cy.leave(game)
        last = play_out([ada, bo], game, 50)
        last = bo.leave(last)
        events = ada.events(game)
        sql(app.database_url, AGE)
        upkeep.pack_games(app.service)
        assert last["deal"]["number"] >= 2 and not sql(app.database_url, "SELECT 1 FROM event_log")
        yield app, ada, game, events


def page(player, game, after):
    """One event, and how many cards were replayed for it."""
    with patch.object(engine, "play", wraps=engine.play) as play:
        (event,) = ok(player.get(f"/v1/games/{game['id']}/events", after=after, limit=1))["items"]
    return event, play.call_count


def test_a_page_replays_no_more_than_its_own_deal(packed):
    _, ada, game, events = packed
    starts = [it["number"] for it in events if it["type"] == "deal_started"]
    for after in {0, len(events) - 1, *(start + offset for start in starts for offset in (-2, -1, 0, 7, 9))}:
        if after < len(events):
            event, replayed = page(ada, game, after)
            assert event == events[after] and replayed <= 39 + 7
    assert ada.events(game) == events


def test_a_game_packed_by_the_last_release_is_read_and_then_packed_again(packed):
    app, ada, game, events = packed
    before = sql(app.database_url, "SELECT packed FROM games")
    sql(app.database_url, "UPDATE games SET packed = packed::jsonb - 'deal_starts', repack = true")
    assert ada.events(game) == events
    upkeep.pack_games(app.service)
    assert sql(app.database_url, "SELECT packed FROM games WHERE NOT repack") == before
