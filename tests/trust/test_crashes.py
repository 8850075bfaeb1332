"""A short run of bench/crashes, and proof that each of its checks can fail."""

from dataclasses import replace
from datetime import datetime, timedelta

import psycopg
import pytest

from support.crashes import checks, nemesis
from support.crashes.cluster import EARLY_ANSWERS, SETTINGS
from support.crashes.evidence import await_deliveries, gather
from support.crashes.faults import FAULTS
from support.crashes.history import Pause
from support.crashes.proxy import DatabaseProxy
from support.crashes.run import run
from support.crashes.workload import Workload
from support.servers import Server, sql
from support.tools import eventually

pytestmark = pytest.mark.long

SEED = 1


@pytest.fixture(scope="module")
def short_run(cluster):
    return run(cluster, nemesis.choose(len(FAULTS), SEED), SEED)


def test_nothing_is_lost_to_one_fault_of_each_kind(short_run):
    hits, evidence = short_run
    assert checks.violations(evidence) == {}
    assert set(hits) == {fault.name for fault in FAULTS}
    assert evidence.history.retries and evidence.history.posts and evidence.rated
    assert any(turn.timed_out for story in evidence.stories.values() for turn in story.turns())


def test_even_a_short_run_has_searches_tournaments_and_pauses(short_run):
    history, cups = short_run[1].history, short_run[1].cups.values()
    assert {it.left for it in history.searches} == {True, False}
    assert any(len(it.ids) > 1 for it in history.searches)
    assert {it.view["duplicate"] for it in cups if len(it.rounds) > 1} == {True, False}
    assert history.pauses and history.deadlines


def test_a_restart_of_one_part_after_another_fails_no_retried_request(cluster, receiver):
    with Workload(cluster.urls, cluster.database_url, receiver, SEED) as workload:
        for node in cluster.nodes:
            workload.await_moves(10)
            node.server.stop()
            assert node.server.process.returncode == 0
            node.server.launch().wait_until_ready()
    await_deliveries(workload.history, cluster.database_url)
    assert checks.violations(gather(workload.history, cluster.urls[0], cluster.database_url)) == {}
    assert workload.history.retries


def test_the_checker_catches_a_service_that_answers_before_the_commit(database_url, receiver):
    with DatabaseProxy(database_url) as link, Server(link.url, program=EARLY_ANSWERS, **SETTINGS) as server:
        with Workload([server.url], database_url, receiver, SEED, pause=0.3) as workload:
            workload.await_moves(40)  # a seat's first card is no ordinary move, and the bug spares it
            for _ in range(20):
                workload.await_moves(1)
                link.cut()
            workload.abandon()
        lost = checks.acknowledged_moves(
            gather(settled(workload.history, database_url), server.url, database_url)
        )
        assert any("was acknowledged" in sentence or "201s" in sentence for sentence in lost)


def settled(history, database_url):
    """The history so far, once no move in it can still be committed."""
    so_far = replace(history, acknowledged=list(history.acknowledged))
    open_transactions = (
        "SELECT 1 FROM pg_locks l JOIN pg_class c ON c.oid = l.relation WHERE c.relname = 'event_log'"
    )
    eventually(lambda: not sql(database_url, open_transactions))
    return so_far


# Each of these spoils the database after a clean run, as one kind of bug would have.

ROW = "game_id = %(game)s AND version = %(version)s"
TABLE = "tournament_id = %(cup)s AND round = 1 AND number = 1"
TAMPERINGS = {
    "a move is lost": ("acknowledged_moves", f"DELETE FROM event_log WHERE {ROW}"),
    "a move is logged twice": (
        "acknowledged_moves",
        f"UPDATE event_log SET events = jsonb_insert(events::jsonb, '{{0}}', events::jsonb -> 0)::json WHERE {ROW}",
    ),
    "a move that was shown is changed": (
        "replies",
        f"""UPDATE event_log SET events = jsonb_set(events::jsonb, '{{0,card}}',
            CASE WHEN events -> 0 ->> 'card' = 'AH' THEN '"2C"' ELSE '"AH"' END::jsonb)::json WHERE {ROW}""",
    ),
    "the stored game drifts from its log": (
        "replays",
        "UPDATE games SET state = jsonb_set(state::jsonb, '{points,0}', '121')::json WHERE id = %(game)s",
    ),
    "an event number is skipped": (
        "event_numbers",
        "UPDATE games SET version = version + 1 WHERE id = %(game)s",
    ),
    "a deadline fires again, on the next turn": (
        "deadlines",
        "UPDATE event_log SET at = %(began)s + interval '1 ms' WHERE game_id = %(hurried)s AND version = %(timeout)s",
    ),
    "a delivery is queued and never sent": (
        "webhooks",
        "INSERT INTO deliveries (id, topic, destination_id, type, body) "
        "SELECT 'msg_unsent', topic, destination_id, type, body "
        "FROM deliveries WHERE id = %(message)s",
    ),
    "a game is not marked as rated": ("ratings", "DELETE FROM rated_games WHERE game_id = %(rated)s"),
    "a rating moves twice": ("ratings", "UPDATE ratings SET mu = 2 * mu - 1499"),
    "a game never ends": ("stuck_games", "UPDATE games SET status = 'waiting' WHERE status = 'cancelled'"),
    "a search vanishes": ("searches", "DELETE FROM searches WHERE game_id = %(matched)s"),
    "a repeat makes a second search": (
        "searches",
        """INSERT INTO searches SELECT copy.* FROM searches,
            json_populate_record(searches, '{"id": "g_again"}') copy WHERE searches.id = %(matched)s""",
    ),
    "a search that was left is dealt": (
        "searches",
        "UPDATE searches SET game_id = %(matched)s WHERE id = %(left)s",
    ),
    "an entry is lost": ("tournaments", "DELETE FROM entries WHERE tournament_id = %(cup)s AND seed = 1"),
    "a tournament stops short": ("tournaments", "UPDATE tournaments SET rounds = 3 WHERE id = %(cup)s"),
    "a table that was shown is paired again": (
        "tournaments",
        f"UPDATE pairings SET player_ids = ARRAY[player_ids[2], player_ids[1]] WHERE {TABLE}",
    ),
    "a round seats someone twice": (
        "tournament_rounds",
        """INSERT INTO pairings (game_id, tournament_id, round, number, replay, player_ids, sealed)
            SELECT 'g_bye', tournament_id, round, 9, 0, player_ids[:1], false FROM pairings WHERE """
        + TABLE,
    ),
    "a game is in no round": ("tournament_rounds", f"DELETE FROM pairings WHERE {TABLE}"),
    "a result counts twice": (
        "tournament_standings",
        "UPDATE entries SET score = score + 1 WHERE tournament_id = %(cup)s AND rank = 1",
    ),
    "a table's score is not its game's": (
        "tournament_standings",
        f"UPDATE pairings SET scores = ARRAY[scores[1] + 1, scores[2]] WHERE {TABLE}",
    ),
    "a pause is lost": ("pauses", "UPDATE players SET pauses = NULL WHERE pauses IS NOT NULL"),
}


@pytest.fixture
def undo_tampering(cluster):
    url, tables = cluster.database_url, ("event_log", "deliveries", "rated_games", "ratings")
    tables += ("searches", "tournaments", "entries", "pairings")
    for name in ("games", "players", *tables):
        sql(url, f"CREATE TABLE kept_{name} AS TABLE {name}")
        if len(cluster.databases) > 1:  # Citus joins its own tables only
            sql(url, "SELECT create_reference_table(%s)", f"kept_{name}")
    yield
    # Deleting a game or a player would take their other rows too.
    sql(url, "UPDATE players SET pauses = kept.pauses FROM kept_players kept WHERE kept.id = players.id")
    columns = "state = kept.state, version = kept.version, status = kept.status"
    sql(url, f"UPDATE games SET {columns} FROM kept_games kept WHERE kept.id = games.id")
    for name in tables:
        sql(url, f"DELETE FROM {name}; INSERT INTO {name} TABLE kept_{name}")
    for name in ("games", "players", *tables):
        sql(url, f"DROP TABLE kept_{name}")


@pytest.mark.parametrize("tampering", TAMPERINGS)
def test_the_checker_catches_tampering(cluster, short_run, undo_tampering, tampering):
    check, statement = TAMPERINGS[tampering]
    evidence = short_run[1]
    move = next(move for move in evidence.history.acknowledged if move.created and move.number == 5)
    story = evidence.stories[move.game_id]
    hurried, turn = next(
        (each, turn) for each in evidence.stories.values() for turn in each.turns() if turn.timed_out
    )
    victims = {
        "game": move.game_id,
        "version": story.version_after(story.of_type("card_played")[move.number - 1]),
        "hurried": hurried.view["id"],
        "began": turn.began,
        "timeout": hurried.version_after(turn.ending),
        "message": evidence.history.posts[0].id,
        "rated": evidence.rated[0],
        "matched": next(
            evidence.leads_to[it.player_id, it.ids[0]] for it in evidence.history.searches if not it.left
        ),
        "left": next(it.ids[0] for it in evidence.history.searches if it.left),
        "cup": next(name for name, it in evidence.cups.items() if it.view["duplicate"]),
    }
    with psycopg.connect(cluster.database_url, autocommit=True) as connection:
        assert connection.execute(statement, victims).rowcount
    assert check in checks.violations(gather(evidence.history, cluster.urls[0], cluster.database_url))


def test_the_checker_catches_a_notice_that_was_never_queued(short_run):
    evidence = short_run[1]
    lost = next(post.id for post in evidence.history.posts if post.notice["type"] == "game.your_turn")
    history = replace(evidence.history, posts=[post for post in evidence.history.posts if post.id != lost])
    assert list(checks.violations(replace(evidence, history=history, queued=evidence.queued - {lost}))) == [
        "webhooks"
    ]


def test_the_checker_catches_a_change_that_never_reached_activity(short_run):
    evidence = short_run[1]
    player_id, games = max(evidence.followed.items(), key=lambda item: len(item[1]))
    game = next(iter(games.values()))
    behind = {player_id: games | {game["id"]: game | {"version": game["version"] - 1}}}
    assert list(checks.violations(replace(evidence, followed=behind))) == ["activity"]


def test_the_checker_catches_a_timeout_during_a_pause(short_run):
    evidence = short_run[1]
    story, turn = next(
        (it, turn) for it in evidence.stories.values() for turn in it.turns() if turn.timed_out
    )
    player_id, timeout = story.stored.seats[turn.seat].player_id, datetime.fromisoformat(turn.ending["at"])
    history = replace(evidence.history, pauses=[Pause("holiday", player_id, turn.began, timeout)])
    assert any("the timeout" in it for it in checks.pauses(replace(evidence, history=history)))


def test_the_checker_catches_a_deadline_that_ignores_a_pause(short_run):
    evidence = short_run[1]
    pause = next(it for it in evidence.history.pauses if it.kind == "quiet hours")
    early = dict.fromkeys(evidence.history.deadlines, (pause.end - timedelta(seconds=1)).isoformat())
    history = replace(evidence.history, pauses=[pause], deadlines=early)
    assert list(checks.violations(replace(evidence, history=history))) == ["pauses"]
