"""What a filled database holds besides its games: searches, tournaments, closed games and players' pauses."""

import json
from datetime import UTC, datetime, time, timedelta

from bench.speed.clones import id_sql
from briscola.clock import Pause, QuietHours, Schedule
from support.client import Client, ok
from support.servers import Server, sql
from support.tools import eventually

LONGEST_TURN = 1_209_600  # so that nothing falls due in a kept folder for ten days
ENTRANTS, ROUNDS = 16, 4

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


def add_tournaments(server: Server, players: int) -> None:
    """Copies of one Swiss, with a table for every ten games. A table's row outlives its game, and these have."""
    model, entrants = _finished_swiss(server)
    count = max(players // (ROUNDS * ENTRANTS // 2), 1)

    def player(original: str) -> str:
        place = f"array_position(ARRAY{entrants}, {original}::text)"
        return id_sql("p", f"(n * {ENTRANTS} + {place}) % {players}")

    own_id, created_at = id_sql("tn", "n"), f"now() - interval '365 days' * n / {count}"
    changes = {
        "tournaments": {
            "id": own_id,
            "invite": f"right({own_id}, 10)",
            "organiser_id": id_sql("p", "n"),
            "created_at": created_at,
        },
        "entries": {
            "tournament_id": own_id,
            "player_id": player("model.player_id"),
            "created_at": created_at,
        },
        "pairings": {
            "tournament_id": own_id,
            "game_id": id_sql("g", "model.game_id || n"),
            "player_ids": f"ARRAY[{player('model.player_ids[1]')}, {player('model.player_ids[2]')}]",
        },
    }
    for table, values in changes.items():
        key = "id" if table == "tournaments" else "tournament_id"
        listed = ", ".join(f"'{column}', {value}" for column, value in values.items())
        sql(
            server.database_url,
            _COPIES.format(table=table, count=count, changes=listed, key=key, model=model),
        )


def _finished_swiss(server: Server) -> tuple[str, list[str]]:
    """Its id, and its entrants'. The organiser decides every game."""
    organiser, *entrants = (Client(server.url).sign_up() for _ in range(ENTRANTS + 1))
    plan = {"name": "Open", "system": "swiss", "rounds": ROUNDS, "visibility": "public"}
    cup = ok(organiser.post("/v1/tournaments", plan))
    path = f"/v1/tournaments/{cup['id']}"
    for entrant in entrants:
        ok(entrant.post("/v1/tournaments/join", {"invite": cup["invite"]["code"]}))
    ok(organiser.post(f"{path}/start"))

    def is_finished() -> bool:
        view = ok(organiser.get(path))
        for table in organiser.every(f"{path}/rounds/{view['round']}") if view["round"] else ():
            if table["game_id"] and not table["over"]:
                ok(organiser.put(f"{path}/results/{table['game_id']}", {"places": [1, 2]}))
        return bool(view["status"] == "finished")

    eventually(is_finished, seconds=300)
    return cup["id"], [it.id for it in entrants]
