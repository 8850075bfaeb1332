"""`?wait=`. Ada waits on `here`, and Bo acts on `there`."""

import time
from functools import partial

import httpx
import pytest

from support.client import Client, ok, refused, seat_all
from support.in_process import InProcess
from support.servers import PATIENT, Server, new_database, sql
from support.tools import at_once, eventually
from support.watching import METRICS_TOKEN, held, log_lines, metric, until_waiters

SOON = 20  # far below the waits asked for, so a reply within it was woken


@pytest.fixture(scope="module")
def pair(postgres, real_http):
    """`here` never sweeps, so only a notification wakes it. Each has one connection for all its waiters."""
    url = new_database(postgres)
    alike = {"pool_size": 1, **PATIENT, "metrics_token": METRICS_TOKEN}
    start = partial(Server, url, "--no-worker") if real_http else partial(InProcess, url)
    with (
        start(node=1, sweep_seconds=3600, **alike) as here,
        start(node=2, sweep_seconds=0.3, **alike) as there,
    ):
        yield here, there


@pytest.fixture
def here(pair, real_http):
    return pair[0].launch().wait_until_ready() if real_http else pair[0]  # a test may have stopped it


@pytest.fixture
def there(pair):
    return pair[1]


@pytest.fixture
def ada(here):
    return Client(here.url).sign_up("Ada")


@pytest.fixture
def bo(there):
    return Client(there.url).sign_up("Bo")


@pytest.fixture
def game(ada, bo):
    """Bo is to lead."""
    return seat_all([ada, bo], dealer=0)


def play(player, game):
    return ok(player.move(player.game(game)), 201)


def every_wait(player, game):
    path, version = f"/v1/games/{game['id']}", game["version"]
    return [
        partial(player.get, path, wait=60),
        partial(player.get, path, wait=60, after=version),
        partial(player.get, f"{path}/events", wait=60, after=version),
        partial(player.get, "/v1/games", turn="me", wait=60),
    ]


def test_a_move_on_one_replica_wakes_every_wait_on_another(here, ada, bo, game):
    waits = held(here, *every_wait(ada, game) * 5)
    play(bo, game)
    now, news = ada.game(game), ada.events(game, after=game["version"])
    assert now["you"]["your_turn"] and [event["type"] for event in news] == ["card_played"]
    expected = [now, now, {"items": news, "next": None}, {"items": [now], "next": None}]
    assert [ok(wait.result(SOON)) for wait in waits] == expected * 5


def test_what_is_so_already_is_not_waited_for(ada, bo, game):
    play(bo, game)
    assert all(wait().elapsed.total_seconds() < SOON for wait in every_wait(ada, game))


def test_when_the_time_runs_out_the_reply_is_the_ordinary_one(ada, game):
    replies = at_once(*(partial(wait, wait=0.3) for wait in every_wait(ada, game)))
    assert [ok(reply) for reply in replies] == [game, game, *[{"items": [], "next": None}] * 2]
    assert all(reply.elapsed.total_seconds() >= 0.3 for reply in replies)
    known = {"If-None-Match": replies[0].headers["ETag"]}
    assert ada.get(f"/v1/games/{game['id']}", known, wait=0.05).status_code == 304


def test_a_change_with_no_event_is_not_missed_between_two_waits(ada, bo, game):
    path = f"/v1/games/{game['id']}"
    known = {"If-None-Match": ada.get(path).headers["ETag"]}
    held = ada.get(path, known, after=game["version"], wait=0.2)
    assert held.status_code == 304 and held.elapsed.total_seconds() >= 0.2
    ok(bo.post(f"{path}/messages", {"phrase": "thanks"}))
    reply = ada.get(path, known, after=game["version"], wait=60)
    assert ok(reply)["messages"] == 1 and reply.elapsed.total_seconds() < 60


def test_a_move_is_stored_at_once_and_answered_at_the_movers_next_turn(here, ada, bo):
    cy = bo.sign_up("Cy")
    game = seat_all([ada, bo, cy], dealer=2)
    (move,) = held(here, partial(ada.move, game, wait=60))
    (retry,) = held(here, partial(ada.move, game, wait=60))
    assert bo.game(game)["deal"]["played"] == game["you"]["hand"][:1]
    while (seat := ada.game(game)["turn"]["seat"]) != 0:
        assert not move.done() and not retry.done()
        play([ada, bo, cy][seat], game)
    assert ok(move.result(SOON), 201) == ok(retry.result(SOON), 200) == ada.game(game)


def test_a_refused_move_does_not_wait(ada, game):
    reply = ada.move(game, wait=60)
    assert refused(reply, "not_your_turn") and reply.elapsed.total_seconds() < SOON


def test_the_end_wakes_a_player_and_a_spectator(here, ada, bo):
    game = seat_all([ada, bo], dealer=0, visibility="public")
    waits = held(here, partial(ada.game, game, wait=60), partial(Client(here.url).game, game, wait=60))
    bo.leave(game)
    assert [wait.result(SOON)["status"] for wait in waits] == ["finished", "finished"]


def test_a_host_is_woken_by_the_deal_and_a_guest_by_a_cancellation(here, ada, bo):
    game = ada.create(dealer=1)
    (wait,) = held(here, partial(ada.game, game, wait=60))
    bo.join(game)
    assert wait.result(SOON)["you"]["your_turn"]

    game = ada.join(bo.create(seats=3))
    (wait,) = held(here, partial(ada.game, game, wait=60))
    bo.leave(game)
    assert wait.result(SOON)["status"] == "cancelled"


def test_a_finished_game_can_be_waited_on_for_a_rematch(here, ada, bo, game):
    ada.leave(game)
    (wait,) = held(here, partial(ada.game, game, wait=60, after=ada.game(game)["version"]))
    successor = ok(bo.post(f"/v1/games/{game['id']}/rematch"))
    assert wait.result(SOON)["rematch"] == successor["id"]


def test_a_move_between_the_first_read_and_the_sleep_is_not_missed(ada, bo):
    def move_after(seconds, view):
        time.sleep(seconds)
        return bo.move(view)

    for step in range(20):
        game = seat_all([ada, bo], dealer=0)
        *replies, _ = at_once(*every_wait(ada, game), partial(move_after, step / 2000, bo.game(game)))
        assert all(ok(reply) and reply.elapsed.total_seconds() < SOON for reply in replies)
        ada.leave(game)


@pytest.mark.long
def test_waiters_hold_no_thread(here, ada, bo, game):
    def threads():
        return sum(process.num_threads() for process in here.processes())

    before = threads()
    waits = held(here, *[partial(ada.game, game, wait=60)] * 40)
    assert threads() < before + 5
    play(bo, game)
    assert all(wait.result(SOON)["you"]["your_turn"] for wait in waits)


@pytest.mark.long
def test_nothing_is_missed_while_the_listeners_are_away(postgres, here, there, ada, bo, game):
    (on_reconnecting,) = held(here, partial(ada.game, game, wait=60))
    (on_sweeping,) = held(there, partial(ada.on(there).game, game, wait=60))
    name = sql(here.database_url, "SELECT current_database()")[0][0]
    listeners = "FROM pg_stat_activity WHERE datname = %s AND (query LIKE 'LISTEN%%' OR query = 'SELECT 1')"
    sql(postgres.url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    try:
        assert len(sql(postgres.url, f"SELECT pg_terminate_backend(pid) {listeners}", name)) == 2
        eventually(lambda: all(log_lines(s, message="the listener lost the database") for s in (here, there)))
        play(bo, game)
        assert on_sweeping.result(SOON)["you"]["your_turn"]
        assert not on_reconnecting.done()
    finally:
        sql(postgres.url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert on_reconnecting.result(SOON)["you"]["your_turn"]


@pytest.mark.parametrize("path", ["/{id}?wait=60", "/{id}/events?wait=60&after=99", "?turn=me&wait=60"])
@pytest.mark.long
def test_hanging_up_frees_the_place(here, ada, game, path):
    before = metric(here, "briscola_request_seconds_count", wait="true")
    with pytest.raises(httpx.ReadTimeout):
        ada.request("GET", "/v1/games" + path.format(**game), timeout=0.2)
    eventually(lambda: metric(here, "briscola_request_seconds_count", wait="true") > before)
    until_waiters(here, 0)


@pytest.mark.parametrize("value", ["61", "-1", "soon", "nan", "inf", "1e9", "25s"])
def test_a_bad_wait_is_refused_by_name_and_plays_nothing(ada, bo, game, value):
    replies = [wait(wait=value) for wait in every_wait(ada, game)] + [bo.move(bo.game(game), wait=value)]
    for reply in replies:
        assert [error["parameter"] for error in refused(reply, "invalid_request")["errors"]] == ["wait"]
    assert ada.game(game) == game


@pytest.mark.parametrize("value", ["-1", "1.5", "last", "9" * 30])
def test_a_bad_after_is_refused_by_name(ada, game, value):
    for route in ("", "/events", "/stream"):
        reply = ada.get(f"/v1/games/{game['id']}{route}", after=value)
        assert [error["parameter"] for error in refused(reply, "invalid_request")["errors"]] == ["after"]


@pytest.mark.long
def test_on_shutdown_waiters_get_their_ordinary_reply_and_streams_end(here, ada, bo, game):
    other = seat_all([ada, bo], dealer=1)
    stream = partial(ada.get, f"/v1/games/{game['id']}/stream", after=game["version"])
    (move,) = held(here, partial(ada.move, other, wait=60))
    *waits, streamed = held(here, *every_wait(ada, game), stream)
    here.stop()
    assert [ok(wait.result(SOON)) for wait in waits] == [game, game, *[{"items": [], "next": None}] * 2]
    assert ok(move.result(SOON), 201)["next_move"] == 2
    assert streamed.result(SOON).status_code == 200
    assert here.process.returncode == 0 and not log_lines(here, level="error")
