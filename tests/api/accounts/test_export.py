"""GET /v1/me/export."""

import json
import re
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection, IncompleteRead

import psycopg
import pytest
from sqlalchemy import Column, MetaData, Table, Text

from briscola import wiring
from briscola.services.accounts import exporting
from support.client import Client, ok, refused, resign_after_a_trick, seat_all
from support.clubs import club_of, play
from support.in_process import InProcess
from support.servers import Server, new_database, sql
from support.signing_in import device_of
from support.staging import new_app
from support.watching import log_lines

metadata = wiring.tables()
SECTIONS = {it.name: it for it in wiring.plugins().export_sections}
# Why each other table that holds a player's id is left out.
LEFT_OUT = {
    **dict.fromkeys(
        ("games", "rated_games", "rated_pairs", "reviews"),
        "It is in the games' records, or follows from them.",
    ),
    **dict.fromkeys(("club_results", "club_seasons"), "It follows from their games, and from the standings."),
    "pairings": "A tournament's rounds show it.",
    "restore_tasks": "It only queues work for the worker, for moments after a restore.",
    **dict.fromkeys(("closed_games", "lobby", "matchmaking_checks"), "It only indexes games and searches."),
    **dict.fromkeys(
        ("idempotency_keys", "rate_limits"), "It is bookkeeping of requests, kept for about a day."
    ),
}
EXPORTED = {section.owner.table.name for section in SECTIONS.values()}
NOT_A_PLAYERS = re.compile(r"(\w+_)?(game|app|club|token|tournament|rematch|moderator|device)_id|plain_ids")


def may_hold_a_players_id(table):
    """Any id counts, unless its name says that it is something else's."""
    return any(
        (re.search("_(ids?|by|for)$|^asker$", column.name) and not NOT_A_PLAYERS.fullmatch(column.name))
        or any(key.column.table.name == "players" for key in column.foreign_keys)
        for column in table.c
    )


def test_every_table_that_holds_a_players_id_is_exported_or_has_a_reason():
    holding = {name for name, table in metadata.tables.items() if may_hold_a_players_id(table)}
    assert holding - EXPORTED - LEFT_OUT.keys() == set()
    assert LEFT_OUT.keys() <= metadata.tables.keys() - EXPORTED and all(LEFT_OUT.values())
    assert may_hold_a_players_id(Table("gifts", MetaData(), Column("giver_id", Text)))


@pytest.fixture(scope="module")
def local(postgres):
    with InProcess(new_database(postgres), limit_exports="4/hour") as running:
        yield running


@pytest.fixture(scope="module")
def lived(local):
    """Ada and Bo, who have used most of the service on each other."""
    ada, bo, cy = map(Client(local.url).sign_up, ("Ada", "Bo", "Cy"))
    secret = ok(ada.put("/v1/me/webhook", {"url": "https://example.com/hook"}))[
        "secret"
    ]  # no worker calls it
    resign_after_a_trick([ada, bo], bo, rated=True)
    game = seat_all([ada, bo], tag="with Bo")
    for one, other, word in ((ada, bo, "hers"), (bo, ada, "Bo's own")):
        ok(one.post(f"/v1/games/{game['id']}/messages", {"text": word}))
        ok(one.post("/v1/reports", {"player_id": other.id, "reason": "abuse", "text": word}))
    ok(ada.put(f"/v1/me/friends/{bo.id}"))
    ok(ada.post("/v1/me/recovery-code"))
    ok(ada.put(f"/v1/me/blocks/{cy.id}"))
    bo.create(players=[ada.id])
    ok(ada.post("/v1/matchmaking", {}, headers={"Idempotency-Key": "one"}))
    ok(ada.put("/v1/me/holiday", {"until": (datetime.now(UTC) + timedelta(days=3)).isoformat()}))
    cup = ok(ada.post("/v1/tournaments", {"name": "Cup", "system": "swiss"}))
    ok(ada.post("/v1/tournaments/join", {"invite": cup["invite"]["code"]}))
    club = club_of(ada, bo)
    play(club, ada, bo)
    ok(cy.delete(f"/v1/clubs/{club_of(cy, ada)['id']}/members/{ada.id}"))
    ada.secrets = [secret, ada.token, "Bo's own", *(f'"{it}"' for it in game["you"]["hand"])]
    return ada, bo, cy


def test_it_has_what_is_theirs_and_no_secret_and_nothing_of_anothers(local, lived, monkeypatch):
    ada, bo, cy = lived
    reply = ada.get("/v1/me/export")
    export = ok(reply)

    def column(section, name):
        return [row[name] for row in export[section]]

    assert export["account"]["id"] == ada.id and export["settings"][0]["pauses"]["holidays"]
    assert column("messages", "text") == column("reports", "text") == ["hers"]
    assert column("friends", "friend_id") == column("opponents", "opponent_id") == [bo.id]
    assert (column("blocks", "blocked_id"), column("tags", "tag")) == ([cy.id], ["with Bo"])
    assert column("games", "status") == ["finished", "finished", "playing"]
    unused = {"sign_ins", "push_subscriptions", "held_blocks", "operator_actions", "no_shows"}
    assert {name for name, rows in export.items() if not rows} == unused
    stored = sql(
        local.database_url,
        "SELECT setup ->> 'secret' FROM games UNION SELECT setup ->> 'secret' FROM searches",
    )
    assert not [it for it in (*ada.secrets, *(secret for (secret,) in stored)) if it in reply.text]
    assert ada.id not in cy.get("/v1/me/export").text

    monkeypatch.setattr(exporting, "_ROWS_AT_A_TIME", 1)
    in_pages = ok(ada.get("/v1/me/export"))
    assert {name: in_pages[name] for name in SECTIONS} == {name: export[name] for name in SECTIONS}


def test_every_table_in_which_their_id_is_found_is_exported_or_has_a_reason(local, lived):
    found = {
        name
        for name in metadata.tables
        if sql(local.database_url, f"SELECT 1 FROM {name} it WHERE strpos(it::text, %s) > 0", lived[0].id)
    }
    assert len(found) > 20 and found - EXPORTED - LEFT_OUT.keys() == set()


def test_it_takes_a_full_token_or_an_apps_user_and_has_a_rate(local):
    app = new_app(local)
    ada = app.acting_for("ada")
    refused(app.get("/v1/me/export"), "invalid_request")
    refused(device_of(ada, scope="play").get("/v1/me/export"), "insufficient_scope")
    assert [json.loads(ada.get("/v1/me/export").text)["account"]["app_user"] for _ in range(4)] == ["ada"] * 4
    assert refused(ada.get("/v1/me/export"), "rate_limited")["limit"] == "exports"


def test_revoking_the_token_cuts_an_export_short_and_is_no_error(postgres):
    with Server(new_database(postgres)) as server:
        ada = Client(server.url).sign_up("Ada")
        phone = device_of(ada)
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as http:
            with psycopg.connect(server.database_url) as blocker:
                blocker.execute("LOCK TABLE messages")
                http.request("GET", "/v1/me/export", headers={"Authorization": f"Bearer {phone.token}"})
                reply = http.getresponse()
                assert ada.delete("/v1/me/tokens").status_code == 204
            with pytest.raises(IncompleteRead):
                reply.read()
        [line] = log_lines(server, message="download cut short")
        assert (line["request_id"], line["code"]) == (reply.headers["X-Request-Id"], "unauthenticated")
        assert log_lines(server, level="error") == []
