"""A call reads as little with 100,000 players and 10,000 open tables and searches as with ten."""

from contextlib import closing
from functools import partial

import pytest

from briscola.config import Settings
from briscola.db.engine import driver_of
from briscola.db.queries import uptime
from briscola.engine import Rules
from briscola.models import Options
from briscola.ops.database import migrate
from briscola.services import identity, topics
from briscola.services.accounts import players, recovery
from briscola.services.games import moves
from briscola.services.matchmaking import searching
from briscola.services.ratings import ratings
from briscola.services.reading import activity, lists
from briscola.services.seating import leaving, lobby, opening
from briscola.services.seating.opening import GameRequest
from briscola.wiring import create_service
from support import searchers
from support.plans import reads, service_on
from support.servers import need_one_server, new_database, sql
from support.stored import connection_to

pytestmark = pytest.mark.long

PAIR, TRIO, FOUR = (searchers.DEFAULT_OPTIONS._replace(rules=Rules(seats)) for seats in (2, 3, 4))

# The worst order for a walk along the wrong index: what a caller must pass over comes first.
GROW = """
    SET session_replication_role = replica;  -- skips the checks of foreign keys
    INSERT INTO players (id, name, community) SELECT 'p_' || n, 'Player', '' FROM generate_series({first}, {players}) n;
    INSERT INTO recovery_codes (player_id, digest, from_app_key)
    SELECT 'p_' || n, sha256(int4send(n)), false FROM generate_series({first}, {players}) n;
    INSERT INTO ratings (player_id, community, mu, sigma, rating, settled, tallies)
    SELECT 'p_' || n, CASE WHEN n > 10 AND n % 3 = 0 THEN 'a_other' ELSE '' END, 1500, 40,
           CASE WHEN n <= 10 OR n % 3 = 2 THEN 1400 + n % 200 ELSE 1900 END, n <= 10 OR n % 3 <> 1, '{{}}'
    FROM generate_series({first}, {players}) n;
    INSERT INTO games SELECT copy.* FROM games model, generate_series({first}, {tables}) n, json_populate_record(
        model, json_build_object('id', 'g_' || n, 'invite', n, 'created_at', now() - n * interval '1 s')) copy
    WHERE model.id = '{model}';
    INSERT INTO seats (game_id, player_id, status, created_at)
    SELECT 'g_' || n, 'p_' || n, 'waiting', now() FROM generate_series({first}, {tables}) n;
    INSERT INTO lobby (game_id, host_id, community, rules_key, open_seats, created_at, fresh_until)
    SELECT 'g_' || n, 'p_' || n, CASE WHEN n > 5000 THEN 'a_other' ELSE '' END, rules_key, open_seats,
           now() - n * interval '1 s', fresh_until
    FROM lobby, generate_series({first}, {tables}) n WHERE game_id = '{model}'
"""


def costs(connection, host, guest):
    service = service_on(connection)

    def two_pages(read):
        page = read(service, None, read(service, None, None, 4).next, 4)
        assert len(page.items) == 4

    def match(options, seat):
        game = searching.find_match(service, guest, GameRequest(options))
        assert game["you"]["seat"] == seat
        return game

    def play():
        game = opening.create_game(service, host, GameRequest(Options(bots=("casual",), dealer=1)))
        moves.play_card(service, host, game["id"], 1, game["you"]["hand"][0])
        assert lists.read_inbox(service, identity.caller_of(service, host), None, 4).body.items

    def catch_up():
        caller = identity.caller_of(service, host)
        first = activity.read_activity(service, caller, None)
        assert (
            first.body["games"]
            and not activity.read_activity(service, caller, first.body["mark"]).body["reset"]
        )
        assert not topics.stale(service, [first.watch])

    uses = {
        "create, move and read the inbox": play,
        "lobby": lambda: two_pages(lambda *arguments: lobby.list_lobby(*arguments).tables),
        "leaderboard": lambda: two_pages(ratings.read_leaderboard),
        "profile": lambda: ratings.read_profile(service, None, "p_7"),
        "too few to fill any of many tables": lambda: match(FOUR, seat=0),
        "recover": lambda: recovery.recover(service, recovery.make_code(service, host)["code"], "::1", None),
        "activity": catch_up,
        "match nobody": lambda: match(TRIO, seat=0),
        "match the newest, and resign": lambda: leaving.leave_game(service, host, match(PAIR, seat=1)["id"]),
    }
    return reads(connection, uses)


@pytest.fixture(scope="module")
def measured(postgres):
    need_one_server(postgres)
    url = new_database(postgres)
    migrate(url)
    with closing(create_service(Settings(database_url=url))) as service:
        people = [identity.credential_of(players.sign_up(service, name, "::1")["token"]) for name in "AB"]
        model = opening.create_game(service, people[0], GameRequest(FOUR))["id"]
        opening.create_game(service, people[0], GameRequest(PAIR))
        sql(url, GROW.format(first=1, players=10, tables=8, model=model))
        search = searching.find_match(service, people[0], GameRequest(PAIR._replace(turn_seconds=7200)))["id"]
        searchers.add_searches(url, search, 1, 600)  # as many as the lobby ever counts
        with service.db.connect(timeout=False) as connection:
            found = {"ten": costs(connection, *people)}
            sql(url, GROW.format(first=11, players=100_000, tables=10_000, model=model))
            searchers.add_searches(url, search, 601, 10_000)
            searchers.add_tables(url, model, 1, 10_000)
            found["prepared"] = costs(connection, *people)
    with connection_to(url) as connection:
        driver_of(connection).prepare_threshold = None
        found["planned each time, as behind a pooler"] = costs(connection, *people)
    return found


@pytest.mark.parametrize("how", ["prepared", "planned each time, as behind a pooler"])
def test_growth_costs_no_more_than_the_deeper_indexes(measured, how):
    planning = 100  # the planner itself peeks at the ends of indexes
    for use, (buffers, rows) in measured[how].items():
        few_buffers, few_rows = measured["ten"][use]
        assert 0 < rows <= few_rows + 10 + planning, use
        assert 0 < buffers <= 2.5 * few_buffers + planning, use


@pytest.fixture
def young(postgres):
    """A service with 200 players, the first of whom has a game. It is their connection, credential and game."""
    need_one_server(postgres)
    migrate(url := new_database(postgres))
    with closing(create_service(Settings(database_url=url))) as service:
        ada = identity.credential_of(players.sign_up(service, "Ada", "::1")["token"])
        game = opening.create_game(service, ada, GameRequest(Options(bots=("casual",), dealer=1)))
        sql(
            url,
            "INSERT INTO players (id, name, community) SELECT 'p_' || n, '', '' FROM generate_series(2, 200) n",
        )
        sql(url, "ANALYZE")
        with service.db.connect(timeout=False) as connection:
            yield connection, ada, game


def test_a_move_in_a_small_database_does_not_read_every_player(young):
    connection, ada, game = young
    move = partial(moves.play_card, service_on(connection), ada, game["id"], 1, game["you"]["hand"][0])
    _, rows = reads(connection, {"move": move})["move"]
    assert 0 < rows < 100


def test_the_sweep_passes_over_what_closed_before_a_waiters_mark(young):
    connection, ada, _ = young
    service = service_on(connection)
    uptime.record_alive(connection)
    connection.exec_driver_sql("""
        INSERT INTO closed_games SELECT 'g_' || n, id, now() - n * interval '1 hour'
        FROM players, generate_series(1, 500) n; ANALYZE closed_games""")
    watch = activity.read_activity(service, identity.caller_of(service, ada), None).watch
    assert not topics.stale(service, [watch])
    _, rows = reads(connection, {"sweep": partial(topics.stale, service, [watch])})["sweep"]
    assert 0 < rows < 100
