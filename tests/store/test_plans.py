"""Finding opponents reads as little with 100,000 players and 10,000 open tables as with ten."""

from contextlib import closing, nullcontext, suppress
from types import SimpleNamespace

import pytest

from briscola.config import Settings
from briscola.engine import Rules
from briscola.games import access, accounts, matchmaking, ratings, seating
from briscola.games.service import Service
from briscola.store.migrate import migrate
from briscola.store.query import Query
from briscola.store.table import Options
from tests.support.servers import new_database, sql
from tests.support.stored import session_on

PAIR, TRIO, FOUR = (Options(Rules(seats), visibility="public") for seats in (2, 3, 4))

# The worst order for a walk along the wrong index: what a caller must pass over comes first.
GROW = """
    SET session_replication_role = replica;  -- skips the checks of foreign keys
    INSERT INTO players (id, name, pool) SELECT 'p_' || n, 'Player', '' FROM generate_series({first}, {players}) n;
    INSERT INTO ratings (player_id, pool, mu, sigma, rating, settled, tallies)
    SELECT 'p_' || n, CASE WHEN n > 10 AND n % 3 = 0 THEN 'a_other' ELSE '' END, 1500, 40,
           CASE WHEN n <= 10 OR n % 3 = 2 THEN 1400 + n % 200 ELSE 1900 END, n <= 10 OR n % 3 <> 1, '{{}}'
    FROM generate_series({first}, {players}) n;
    INSERT INTO games SELECT copy.* FROM games model, generate_series({first}, {tables}) n, json_populate_record(
        model, json_build_object('id', 'g_' || n, 'invite', n, 'created_at', now() - n * interval '1 s')) copy
    WHERE model.id = '{model}';
    INSERT INTO seats (game_id, player_id, status, created_at)
    SELECT 'g_' || n, 'p_' || n, 'waiting', now() FROM generate_series({first}, {tables}) n;
    INSERT INTO lobby (game_id, pool, rules_key, created_at, fresh_until)
    SELECT 'g_' || n, CASE WHEN n > 5000 THEN 'a_other' ELSE '' END, rules_key, now() - n * interval '1 s', fresh_until
    FROM lobby, generate_series({first}, {tables}) n WHERE game_id = '{model}'
"""
READ_SO_FAR = Query("""
    SELECT sum(pg_stat_get_xact_blocks_fetched(oid)), sum(pg_stat_get_xact_tuples_returned(oid))
    FROM pg_class WHERE relnamespace = CAST('public' AS regnamespace)
""")


class Undo(Exception):
    pass


def costs(session, host, guest):
    """For each use, the buffers and the rows that it read. What it wrote is undone."""
    service = SimpleNamespace(
        settings=Settings(rate_limits=False), db=SimpleNamespace(session=lambda: nullcontext(session))
    )

    def two_pages(read):
        page = read(service, None, read(service, None, None, 4).next, 4)
        assert len(page.items) == 4

    def match(options, seat):
        game = matchmaking.find_match(service, guest, options)
        assert game["you"]["seat"] == seat
        return game

    uses = {
        "lobby": lambda: two_pages(matchmaking.list_lobby),
        "leaderboard": lambda: two_pages(ratings.read_leaderboard),
        "profile": lambda: ratings.read_profile(service, None, "p_7"),
        "match among many": lambda: match(FOUR, seat=1),
        "match nobody": lambda: match(TRIO, seat=0),
        "match the newest, and be rated": lambda: seating.leave_game(
            service, host, match(PAIR, seat=1)["id"]
        ),
    }
    found = {}
    for name, use in [*uses.items()] * 2:  # the first time pays for planning
        with suppress(Undo), session.transaction():
            before = session.one(READ_SO_FAR)
            use()
            found[name] = [
                int(now - then) for now, then in zip(session.one(READ_SO_FAR), before, strict=True)
            ]
            raise Undo
    return found


@pytest.fixture(scope="module", params=["analysed while tiny", "never analysed"])
def measured(request, postgres):
    url = new_database(postgres)
    migrate(url)
    for (table,) in sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        sql(url, f"ALTER TABLE {table} SET (autovacuum_enabled = false)")  # it would have plans made again

    with closing(Service(Settings(database_url=url))) as service:
        people = [access.credential_of(accounts.sign_up(service, name, "::1")["token"]) for name in "AB"]
        model = seating.create_game(service, people[0], FOUR)["id"]
        seating.create_game(service, people[0], PAIR)
        sql(url, GROW.format(first=1, players=10, tables=8, model=model))
        if request.param == "analysed while tiny":
            sql(url, "ANALYZE")
        with service.db.session(patient=True) as session:
            found = {"ten": costs(session, *people)}
            sql(url, GROW.format(first=11, players=100_000, tables=10_000, model=model))
            found["prepared while tiny"] = costs(session, *people)
            sql(url, "ANALYZE")
            found["prepared afresh"] = costs(session, *people)
    with session_on(url) as session:
        found["planned each time, as behind a pooler"] = costs(session, *people)
    return found


@pytest.mark.parametrize(
    ("how", "planning"),  # the planner itself peeks at the ends of indexes
    [("prepared while tiny", 0), ("prepared afresh", 0), ("planned each time, as behind a pooler", 100)],
)
def test_growth_costs_no_more_than_the_deeper_indexes(measured, how, planning):
    for use, (buffers, rows) in measured[how].items():
        few_buffers, few_rows = measured["ten"][use]
        assert 0 < rows <= few_rows + 10 + planning, use
        assert 0 < buffers <= 2.5 * few_buffers + planning, use
