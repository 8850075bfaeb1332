"""Whom a search meets, and when: ratings, presence and the limits."""

from datetime import UTC, datetime, timedelta

import pytest

from support.client import ok, refused
from support.in_process import InProcess
from support.servers import sql
from support.staging import earlier, let_pass


def search(player, **rules):
    return ok(player.post("/v1/matchmaking", rules))


def age(limited, game, seconds):
    """Make it so that this search began, and was last read, `seconds` earlier."""
    times = earlier(f"{seconds} s", "created_at", "offered_until")
    sql(limited.database_url, f"UPDATE searches SET {times} WHERE id = %s", game["id"])


def rated(limited, player, rating):
    row = "INSERT INTO ratings (player_id, mu, sigma, rating, settled, tallies) VALUES (%s, %s, 50, %s, true, '{}')"
    sql(limited.database_url, row, player.id, rating, rating)
    return player


def names(game):
    return [seat["player"] and seat["player"]["app_user"] for seat in game["seats"]]


def offered(viewer):
    return [game["id"] for game in viewer.every("/v1/lobby")]


def test_the_nearest_rating_within_200_meets_at_once(limited, user):
    for name, rating in (("low", 1200), ("high", 1800), ("near", 1650), ("far", 950)):
        last = search(rated(limited, user(name), rating))
        assert last["status"] == ("playing" if name == "near" else "waiting")
    assert [names(it) for it in user("high").every("/v1/games")] == [["high", "near"]]


@pytest.mark.parametrize(("gap", "seconds"), [(300, 6), (1200, 21)])
def test_the_gap_widens_until_anyone_will_do_and_no_read_deals(limited, user, gap, seconds):
    ada, bo = rated(limited, user("a"), 1000), rated(limited, user("b"), 1000 + gap)
    first, second = search(ada), search(bo)
    limited.run_matchmaking()
    age(limited, first, seconds)
    assert [it["status"] for it in (ada.game(first), bo.game(second))] == ["waiting"] * 2
    limited.run_matchmaking()
    assert names(bo.game(second)) == ["a", "b"]


def test_a_slow_search_stays_on_offer_for_a_turn_without_being_read(limited, user):
    first = search(user("a"))
    lasts = datetime.fromisoformat(first["search"]["offered_until"]) - datetime.now(UTC)
    assert timedelta(days=3, minutes=-1) < lasts <= timedelta(days=3)
    age(limited, first, 16 * 60)
    limited.run_matchmaking()
    assert search(user("b"))["id"] == first["id"]


def test_a_quick_search_needs_presence_and_is_matched_once_it_is_read_again(limited, user):
    first = search(user("a"), turn_seconds=60)
    age(limited, first, 16)
    limited.run_matchmaking()
    second = search(user("b"), turn_seconds=60)
    assert second["status"] == user("a").game(first)["status"] == "waiting"
    limited.run_matchmaking()
    assert user("b").game(second)["id"] == first["id"]


def test_a_search_that_nobody_reads_for_a_week_is_cancelled(limited, user):
    first = search(user("a"))
    age(limited, first, 7 * 86400 + 1)
    limited.run_matchmaking()
    assert user("a").game(first)["status"] == "cancelled"


def test_ten_searches_at_a_time(user):
    ada = user("a")
    searches = [search(ada, turn_seconds=4000 + number) for number in range(10)]
    assert refused(ada.post("/v1/matchmaking"), "rate_limited")["limit"] == "searches"
    ada.leave(searches[0])
    assert search(ada)["search"]


def matched_game(player, opponent, leads):
    """A game of two strangers in which `player` has the first turn, or has not. The others are played on."""
    while (game := (search(player), search(opponent))[1])["you"]["your_turn"] == leads:
        for mover in (opponent, player) if leads else (player, opponent):
            ok(mover.move(mover.game(game)), 201)
    return player.game(game)


def test_only_games_in_which_you_have_had_a_turn_hold_a_search(limited, user):
    ada = user("a")
    for number in range(3):
        matched_game(ada, user(f"slow {number}"), leads=False)
    games = [matched_game(ada, user(f"quick {number}"), leads=True) for number in range(3)]
    held, other = search(ada), search(user("b"))
    assert (held["search"]["held_by"], other["status"]) == ("unplayed_games", "waiting")
    assert ok(ada.get("/v1/lobby"))["searches"][0]["count"] == 1
    ok(ada.move(games[0]), 201)
    limited.run_matchmaking()
    assert names(ada.game(held)) == ["a", "b"]


def test_three_of_a_creators_tables_are_on_offer_and_none_is_matched_while_they_are_held(limited, user):
    crowder = user("crowder")
    games = [matched_game(crowder, user(str(number)), leads=True) for number in range(3)]
    tables = [crowder.create(visibility="public") for _ in range(8)]
    assert offered(crowder) == [table["id"] for table in tables[:3]]
    waiting = search(user("b"))
    limited.run_matchmaking()
    assert user("b").game(waiting)["status"] == "waiting"
    ok(crowder.move(games[0]), 201)
    limited.run_matchmaking()
    assert user("b").game(waiting)["id"] == tables[0]["id"]


def test_once_a_player_is_barred_no_more_strangers_are_dealt_in_at_their_tables(limited, user):
    peeker = user("peeker")
    tables = [peeker.create(visibility="public") for _ in range(12)]
    unrated = search(peeker, turn_seconds=None)
    own = search(peeker, seats=3)
    for number, table in enumerate(tables[:3]):
        peeker.leave(user(str(number)).join(table))
    for table in tables[3:]:
        peeker.game(table)
    problem = refused(
        user("b").post("/v1/games/join", {"invite": tables[3]["invite"]["code"]}), "rate_limited"
    )
    assert problem["limit"] == "no_shows" and "Someone at this table" in problem["detail"]
    waiting = search(user("b"))
    limited.run_matchmaking()
    assert (user("b").game(waiting)["status"], offered(user("b"))) == ("waiting", [])
    assert [peeker.game(it)["search"]["held_by"] for it in (own, unrated)] == ["no_shows", None]

    sql(
        limited.database_url,
        f"UPDATE no_shows SET {earlier('1 hour', 'at')} WHERE player_id = %s",
        peeker.id,
    )
    limited.run_matchmaking()
    assert user("b").game(waiting)["id"] == tables[3]["id"]


def test_a_block_keeps_searchers_apart(user):
    ok(user("a").put(f"/v1/me/blocks/{user('b').id}"))
    assert [search(user(name))["status"] for name in "ab"] == ["waiting"] * 2
    assert names(search(user("c"))) == ["a", "c"]


@pytest.mark.parametrize(
    ("blocker", "blocked", "stays"), [("host", "b", "c"), ("b", "host", "c"), ("c", "b", "b")]
)
@pytest.mark.parametrize("noticed", ["at once", "at the deal"])
def test_a_block_at_a_waiting_table_parts_the_two(limited, user, blocker, blocked, stays, noticed):
    table = user("host").create(seats=4)
    for name in "bc":
        user(name).join(table)
    if noticed == "at once":
        ok(user(blocker).put(f"/v1/me/blocks/{user(blocked).id}"))
        assert set(names(user("host").game(table))) == {"host", stays, None}
    else:
        sql(limited.database_url, "INSERT INTO blocks VALUES (%s, %s)", user(blocker).id, user(blocked).id)
    user("d").join(table)
    game = user("e").join(table)
    assert (game["status"], set(names(game))) == ("playing", {"host", stays, "d", "e"})


def test_of_two_invited_who_block_each_other_the_first_to_accept_stays_and_the_table_can_start(user):
    table = user("a").create(players=[user("b").id, user("c").id])
    ok(user("b").put(f"/v1/me/blocks/{user('c').id}"))
    ok(user("b").post(f"/v1/games/{table['id']}/accept"))
    assert user("c").every("/v1/games", invited="me") == []
    assert user("d").join(table)["status"] == "playing"


def challenge(ada, bo, turn_seconds):
    return ada.create(players=[bo.id], rated=True, turn_seconds=turn_seconds)


def rematch(ada, bo, turn_seconds):
    game = ada.create(turn_seconds=turn_seconds)
    bo.leave(bo.join(game))
    return ok(ada.post(f"/v1/games/{game['id']}/rematch"))


@pytest.mark.parametrize("invite", [challenge, rematch])
@pytest.mark.parametrize("worker", [True, False])
def test_an_invitation_with_short_turns_lapses_when_its_sender_has_gone(limited, user, invite, worker):
    ada, bo = user("a"), user("b")
    gone, there, slow = (invite(ada, bo, seconds) for seconds in (60, 60, 3600))
    let_pass(limited, 10, gone, there, slow)
    ada.game(there)
    let_pass(limited, 10, gone, there, slow)
    if worker:
        limited.run_deadlines()
        assert {it["id"] for it in bo.every("/v1/games", invited="me")} == {there["id"], slow["id"]}
    assert refused(bo.post(f"/v1/games/{gone['id']}/accept"), "game_over")["game"]["status"] == "cancelled"
    assert [ok(bo.post(f"/v1/games/{it['id']}/accept"))["status"] for it in (there, slow)] == ["playing"] * 2


def test_a_sender_who_waits_on_anything_has_not_gone(limited, user):
    ada, bo = user("a"), user("b")
    table = challenge(ada, bo, 60)
    with InProcess(limited.database_url, sweep_seconds=0.05) as sweeping:
        for _ in range(2):
            let_pass(limited, 10, table)
            ok(ada.on(sweeping).get("/v1/games", turn="me", wait=0.7))
    assert ok(bo.post(f"/v1/games/{table['id']}/accept"))["status"] == "playing"


def test_activity_tells_of_a_search_that_is_on_offer_again(limited, user):
    ada = user("a")
    first = search(ada, turn_seconds=60)
    age(limited, first, 16)
    limited.run_matchmaking()
    mark = ok(ada.get("/v1/me/activity"))["mark"]
    renewed = ada.game(first)
    limited.run_matchmaking()
    assert ok(ada.get("/v1/me/activity", after=mark))["games"] == [renewed]
