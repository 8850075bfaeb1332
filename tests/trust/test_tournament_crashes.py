"""Events, by the calls of docs/tournaments.md against a real server. `run` kills the worker during one."""

import threading
from itertools import combinations

import pytest

from briscola.client.verify import verify
from support.client import Client, ok
from support.servers import PATIENT, Server, new_database
from support.staging import let_pass, new_app
from support.tools import at_once, eventually
from support.tournaments import Event, users_of

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def service(postgres):
    url = new_database(postgres)
    with (
        Server(url, "--no-worker", node=1, **PATIENT) as server,
        Server(url, command="worker", node=2, **PATIENT) as worker,
    ):
        yield server, worker


def run(cup, worker, absent=None, during_round=lambda number: None):
    """Players know only their inboxes. The worker is killed as the first round ends. Gives each round's tables."""
    ok(cup.organiser.post(f"{cup.path}/start"))
    done = set()

    def is_finished():
        view = cup.view()
        for player in list(cup.players.values()):
            for game in ok(player.get("/v1/games", turn="me"))["items"]:
                if (number := game["tournament"]["round"]) not in done:
                    done.add(number)
                    during_round(number)
                play_on(game)
        if view["round"] == 1 and "killed" not in done and all(it["over"] for it in cup.tables(1)):
            done.add("killed")
            worker.kill()
            worker.launch()
        return view["status"] == "finished"

    def play_on(game):
        while game["status"] == "playing":
            player = cup.players[game["seats"][game["turn"]["seat"]]["player"]["id"]]
            if player is absent:
                return let_pass(cup.server, game["rules"]["turn_seconds"], game)
            if not game["you"]["your_turn"]:
                game = player.game(game)
            game = ok(player.move(game), 201)
        return None

    eventually(is_finished, seconds=400)
    assert "killed" in done and "background work failed" not in worker.log()
    rounds = [cup.tables(number) for number in range(1, cup.view()["rounds"] + 1)]
    tables = [it for found in rounds for it in found]
    for player_id, standing in cup.standings().items():
        own = [
            it["scores"][seat["seat"]]
            for it in tables
            for seat in it["players"]
            if seat.get("id") == player_id
        ]
        assert standing["score"] == pytest.approx(sum(own))
        games = {it["game_id"] for it in tables if player_id in ids_at(it)} - {None}
        assert {it["id"] for it in cup.players[player_id].every("/v1/games")} == games
    pairs = [frozenset(pair) for it in tables for pair in combinations(ids_at(it), 2)]
    assert len(set(pairs)) == len(pairs)
    return rounds


def ids_at(table):
    return [seat["id"] for seat in table["players"] if "id" in seat]


def test_a_clubs_evening_of_23(service):
    server, worker = service
    organiser, late, *members = (Client(server.url).sign_up(f"Member {number}") for number in range(25))
    cup, (leaver, absent) = Event(server, organiser, members, rounds=3, turn_seconds=600), members[:2]

    def during_round(number):
        if number == 2:  # tables are dealt one by one, and whoever leaves before theirs is not seated
            eventually(lambda: any(it["tournament"]["round"] == 2 for it in leaver.every("/v1/games")))
        ok(cup.enter(late) if number == 1 else leaver.post(f"{cup.path}/leave"))

    rounds = run(cup, worker, absent, during_round)
    present = [{name for it in tables for name in ids_at(it)} for tables in rounds]
    assert [(late.id in it, leaver.id in it) for it in present] == [
        (False, True),
        (True, True),
        (True, False),
    ]
    had_byes = sum(ids_at(it) == [absent.id] for tables in rounds for it in tables)
    standing = cup.standings()[absent.id]
    assert standing["withdrawn"] and standing["score"] == had_byes


def test_a_duplicate_at_three_seats(service):
    server, worker = service
    organiser, *members = (Client(server.url).sign_up(f"Member {number}") for number in range(9))
    cup = Event(server, organiser, members, seats=3, duplicate=True, rounds=2)
    for number, tables in enumerate(run(cup, worker), 1):
        records = [ok(organiser.get(f"/v1/games/{it['game_id']}/record")) for it in tables]
        assert all(map(verify, records)) and len({it["shuffle"]["secret"] for it in records}) == 1
        assert len(members[0].every(f"{cup.path}/rounds/{number}/hands")) == 3


def test_an_apps_rated_duplicate(service):
    server, worker = service
    app = new_app(server)
    users = users_of(app, 4)
    cup = Event(server, app, users, system="round_robin", duplicate=True, rated=True)
    assert [len(it) for it in run(cup, worker)] == [2, 2, 2]
    assert all(ok(it.get(f"/v1/players/{it.id}"))["record"][0]["played"] == 3 for it in users)


def test_an_entrant_who_keeps_leaving_and_entering_does_not_hold_up_the_pairing(service):
    server, _ = service
    app = new_app(server)
    cup, restless = Event(server, app, app_users=list(map(str, range(200)))), app.acting_for("0")

    def come_and_go():
        while not paired.is_set():
            ok(restless.post(f"{cup.path}/leave"))
            ok(cup.enter(restless))

    def start():
        try:
            ok(app.post(f"{cup.path}/start"))
            eventually(lambda: cup.view()["round"], seconds=30)
        finally:
            paired.set()

    paired = threading.Event()
    at_once(come_and_go, start)
    assert cup.view()["tables_in_play"] in (99, 100)
    ok(app.post(f"{cup.path}/cancel"))
