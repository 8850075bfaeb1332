"""What a filled database holds besides its games: searches, tournaments, clubs, notices, closed games and pauses."""

import json
from datetime import UTC, datetime, time, timedelta

from bench.speed import games
from bench.speed.clones import Original, id_sql
from briscola.clock import Pause, QuietHours, Schedule
from support.client import Client, ok
from support.servers import Server, sql
from support.tools import eventually

LONGEST_TURN = 1_209_600  # so that nothing falls due in a kept folder for ten days
ENTRANTS, ROUNDS = 16, 4
MEMBERS = 20

# Three games in ten were matched. The first searcher's id is the game's.
_ENDED_SEARCHES = """
    INSERT INTO searches SELECT copy.* FROM searches model, games, unnest(player_ids) sitter,
        json_populate_record(model, json_build_object(
            'id', CASE WHEN sitter = player_ids[1] THEN games.id ELSE {other_id} END, 'player_id', sitter,
            'game_id', games.id, 'in_pool', false, 'created_at', games.created_at, 'changed_at', games.created_at)) copy
    WHERE model.id = '{model}' AND abs(hashtext(games.id) % 10) < 3"""
# Each has rules of its own, or it would have been matched.
_OPEN_SEARCHES = """
    INSERT INTO searches SELECT copy.* FROM searches model, generate_series(0, {players} - 1, 100) n,
        json_populate_record(model, json_build_object(
            'id', {id}, 'player_id', {player}, 'rules_key', 'other ' || n)) copy
    WHERE model.id = '{model}'"""
# The last 30 days' games, as though they had ended in 20: none is pruned from a kept folder for ten days.
_CLOSED_GAMES = """
    INSERT INTO closed_games (game_id, player_id, changed_at)
    SELECT game_id, player_id, now() - (now() - created_at) * 2 / 3 FROM seats
    WHERE status = 'finished' AND created_at > now() - interval '30 days' ON CONFLICT DO NOTHING"""
_COPIES = """
    INSERT INTO {table} SELECT copy.* FROM {table} model, generate_series(0, {count} - 1) n,
        json_populate_record(model, json_build_object({changes})) copy
    WHERE model.{key} = '{model}'"""
_CLUB_STANDINGS = """
    INSERT INTO club_standings (club_id, season, player_id, played, won, score)
    SELECT club_id, 1, player_id, 10, abs(hashtext(player_id) % 10), 0 FROM club_members"""


def add_searches(server: Server, players: int) -> None:
    rules = {"seats": 4, "turn_seconds": LONGEST_TURN}
    model = ok(Client(server.url).sign_up().post("/v1/matchmaking", rules))["id"]
    url, new_id = server.database_url, id_sql("g", "'search ' || n")
    sql(url, _OPEN_SEARCHES.format(model=model, players=players, id=new_id, player=id_sql("p", "n")))
    sql(url, _ENDED_SEARCHES.format(model=model, other_id=id_sql("g", "games.id || sitter")))


def add_closed_games(url: str) -> None:
    sql(url, _CLOSED_GAMES)


def add_pauses(url: str, players: int) -> None:
    """One player in four has quiet hours, and has had two holidays. They are neighbours, so they meet."""
    now, week = datetime.now(UTC), timedelta(weeks=1)
    holidays = tuple(Pause(now - ago * week, now - (ago - 1) * week) for ago in (30, 10))
    schedule = Schedule(QuietHours(time(23), time(7), "Europe/Rome"), holidays)
    chosen = f"SELECT {id_sql('p', 'n')} FROM generate_series(0, {players // 4 - 1}) n"
    sql(url, f"UPDATE players SET pauses = %s WHERE id IN ({chosen})", json.dumps(schedule.to_dict()))


def add_notices(server: Server, players: int, each: int) -> None:
    """Copies of the notice that a game has ended. None falls due in a kept folder for ten days."""
    url = server.database_url
    ended = Original.play(server, games.MOVES).id
    [(model,)] = sql(url, "SELECT min(id) FROM notices WHERE topic = %s", ended)
    changes = {
        "topic": id_sql("g", "'notice ' || n"),
        "player_id": id_sql("p", f"n % {players}"),
        "id": id_sql("n", "n"),
        "named_ids": f"ARRAY[{id_sql('p', f'(n + 1) % {players}')}]",
        "changed_at": "now() - interval '1 day'",
        "due_at": "now() + interval '10 days'",
    }
    _copy(url, "notices", "id", model, players * each, changes)


def add_clubs(server: Server, players: int) -> None:
    """Everyone is in one, and has a place in its standings."""
    owner, *others = members = [Client(server.url).sign_up() for _ in range(MEMBERS)]
    club = ok(owner.post("/v1/clubs", {"name": "Circolo"}))
    for other in others:
        ok(other.post("/v1/clubs/join", {"invite": club["invite"]["code"]}))
    own_id, member = id_sql("c", "n"), _stand_in("model.player_id", [it.id for it in members], players)
    for table, key, changes in (
        ("clubs", "id", {"id": own_id, "invite": f"right({own_id}, 10)"}),
        ("club_members", "club_id", {"club_id": own_id, "player_id": member}),
        ("club_seasons", "club_id", {"club_id": own_id}),
    ):
        _copy(server.database_url, table, key, club["id"], players // MEMBERS, changes)
    sql(server.database_url, _CLUB_STANDINGS)


def add_tournaments(server: Server, players: int) -> None:
    """Copies of one Swiss, with a table for every ten games. A table's row outlives its game, and these have."""
    count = max(players // (ROUNDS * ENTRANTS // 2), 1)
    _copy_tournament(server.database_url, *_finished_swiss(server), count, players)


def add_waiting_tournaments(server: Server, players: int) -> None:
    """Everyone has entered one."""
    _, cup_id, entrants = _swiss(server)
    _copy_tournament(server.database_url, cup_id, entrants, -(-players // ENTRANTS), players)


def _copy_tournament(url: str, model: str, entrants: list[str], count: int, players: int) -> None:
    own_id, created_at = id_sql("tn", "n"), f"now() - interval '365 days' * n / {count}"
    entrant, *seated = (
        _stand_in(f"model.{it}", entrants, players) for it in ("player_id", "player_ids[1]", "player_ids[2]")
    )
    changes = {
        "tournaments": {
            "id": own_id,
            "invite": f"right({own_id}, 10)",
            "organiser_id": id_sql("p", "n"),
            "created_at": created_at,
        },
        "entries": {"tournament_id": own_id, "player_id": entrant, "created_at": created_at},
        "pairings": {
            "tournament_id": own_id,
            "game_id": id_sql("g", "model.game_id || n"),
            "player_ids": f"ARRAY[{', '.join(seated)}]",
        },
    }
    for table, values in changes.items():
        _copy(url, table, "id" if table == "tournaments" else "tournament_id", model, count, values)


def _copy(url: str, table: str, key: str, model: str, count: int, changes: dict[str, str]) -> None:
    """Each of `changes` is SQL, in which `n` is the copy's number."""
    listed = ", ".join(f"'{column}', {value}" for column, value in changes.items())
    sql(url, _COPIES.format(table=table, count=count, changes=listed, key=key, model=model))


def _stand_in(original: str, group: list[str], players: int) -> str:
    """Who takes the place of that one of the model's `group`, in copy `n`."""
    return id_sql("p", f"(n * {len(group)} + array_position(ARRAY{group}, {original}::text)) % {players}")


def _swiss(server: Server) -> tuple[Client, str, list[str]]:
    """Its organiser, its id, and its entrants'."""
    organiser, *entrants = (Client(server.url).sign_up() for _ in range(ENTRANTS + 1))
    plan = {"name": "Open", "system": "swiss", "rounds": ROUNDS, "visibility": "public"}
    cup = ok(organiser.post("/v1/tournaments", plan))
    for entrant in entrants:
        ok(entrant.post("/v1/tournaments/join", {"invite": cup["invite"]["code"]}))
    return organiser, cup["id"], [it.id for it in entrants]


def _finished_swiss(server: Server) -> tuple[str, list[str]]:
    """Its id, and its entrants'. The organiser decides every game."""
    organiser, cup_id, entrants = _swiss(server)
    path = f"/v1/tournaments/{cup_id}"
    ok(organiser.post(f"{path}/start"))

    def is_finished() -> bool:
        view = ok(organiser.get(path))
        for table in organiser.every(f"{path}/rounds/{view['round']}") if view["round"] else ():
            if table["game_id"] and not table["over"]:
                ok(organiser.put(f"{path}/results/{table['game_id']}", {"places": [1, 2]}))
        return bool(view["status"] == "finished")

    eventually(is_finished, seconds=300)
    return cup_id, entrants
