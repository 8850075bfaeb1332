"""What was stored before pauses and the list of opponents."""

import json

from alembic import command

from briscola.db import migrate
from briscola.db.engine import create_engine
from support.client import Client, ok
from support.in_process import InProcess
from support.servers import new_database, sql

STORED = """
    INSERT INTO players (id, name, community, erased_at)
    VALUES ('p_a', 'Ada', '', NULL), ('p_b', 'Bo', '', NULL), ('p_c', 'Cy', '', NULL), ('p_d', 'Gone', '', now());
    INSERT INTO games (id, row_version, version, status, invite, setup, seating, player_ids, reminded,
                       created_at, updated_at)
    SELECT 'g_' || status, 1, 1, status, '', '{}', '{}', '{}', false, now(), now()
    FROM unnest(ARRAY['playing', 'waiting']) status;
    INSERT INTO seats (game_id, player_id, status, created_at)
    SELECT games.id, players.id, status, now() FROM games, players WHERE status = 'waiting' OR players.id <> 'p_c';
    INSERT INTO stats (player_id, opponent_id, seats, public, played, won, drawn, deals, points)
    VALUES ('p_b', 'p_c', 2, true, 1, 1, 0, 1, 61), ('p_c', 'p_b', 2, true, 1, 0, 0, 1, 59)"""
SEARCH = """
    INSERT INTO searches (id, player_id, community, rules_key, setup, entropy, rating, in_pool, created_at, changed_at,
                          offered_until)
    VALUES (%s, 'p_a', '', %s, %s, '', 1500, true, now(), now(), now() + interval '1 hour')"""


def test_earlier_searches_are_still_matched_and_earlier_opponents_known(postgres):
    database_url = new_database(postgres, distributed=False)
    with create_engine(database_url).connect() as connection:
        config = migrate.alembic_config()
        config.attributes["connection"] = connection
        command.upgrade(config, "0010")
        connection.commit()
    sql(database_url, STORED)
    for seconds in (60, 259200):
        options = {"rated": True, "turn_seconds": seconds, "visibility": "public"}
        setup = json.dumps({"options": options, "secret": "00" * 32, "host_id": "p_a"})
        sql(
            database_url,
            SEARCH,
            f"g_{seconds}",
            f"rated=True turn_seconds={seconds} visibility=public",
            setup,
        )
    with InProcess(database_url, node=0) as local:
        pairs = sql(database_url, "SELECT player_id || ' ' || opponent_id FROM opponents ORDER BY 1")
        assert [it for (it,) in pairs] == ["p_a p_b", "p_b p_a", "p_b p_c", "p_c p_b"]
        newcomer = Client(local.url).sign_up()
        for seconds, pauses in ((60, False), (259200, True)):
            game = ok(newcomer.post("/v1/matchmaking", {"turn_seconds": seconds}))
            assert (game["id"], game["status"], game["rules"]["pauses"]) == (
                f"g_{seconds}",
                "playing",
                pauses,
            )
