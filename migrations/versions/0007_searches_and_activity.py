"""Searches, activity, reservations, clocks, and kinds of destination.

Replicas of an earlier release cannot run on the result. The columns that are renamed here are those without which
they stop being ready, and can neither change a game, send a delivery, erase an account nor keep the clocks running.
"""

import json
import secrets
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
SLOW_SECONDS = 3600
EXPIRY_SECONDS = 7 * 86400
RENAMED = (
    ("games", "revision", "row_version"),
    ("seats", "yet_to_play", "unplayed"),
    ("uptime", "began_at", "started_at"),
    ("idempotency_keys", "player_id", "caller_id"),
    ("deliveries", "game_id", "topic"),
    ("deliveries", "owner_id", "destination_id"),
)


def upgrade() -> None:
    for table, old, new in RENAMED:
        op.alter_column(table, old, new_column_name=new)
    _create_tables()
    _add_clocks()
    _extend_lobby()
    _name_destinations()
    _fill_unknowns()
    _convert_waiting_searches()
    _convert_moves()
    _convert_reservations()
    _recount_unplayed()
    op.drop_index("seats_in_queue")
    op.drop_column("seats", "rules_key")
    op.drop_column("invitations", "host_id")


def _run(statement: str, **parameters: Any) -> Any:
    return op.get_bind().execute(sa.text(statement), parameters)


def _where(condition: str) -> dict[str, Any]:
    return {"postgresql_where": sa.text(condition)}


def _create_tables() -> None:
    op.create_table(
        "searches",
        sa.Column("id", ID, nullable=False),
        sa.Column("player_id", ID, nullable=False),
        sa.Column("game_id", ID),
        sa.Column("app_id", ID),
        sa.Column("community", ID, nullable=False),
        sa.Column("rules_key", ID, nullable=False),
        sa.Column("setup", sa.JSON, nullable=False),
        sa.Column("entropy", sa.Text, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("held_by", ID),
        sa.Column("in_pool", sa.Boolean, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("changed_at", TIME, nullable=False),
        sa.Column("offered_until", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", "player_id", name="searches_pkey"),
    )
    op.create_index(
        "searches_in_pool", "searches", ["community", "rules_key", "created_at"], **_where("in_pool")
    )
    op.create_index("searches_by_player", "searches", ["player_id", "game_id"])
    op.create_index(
        "searches_by_app",
        "searches",
        ["app_id", "created_at", "id"],
        **_where("app_id IS NOT NULL AND game_id IS NULL"),
    )
    op.create_index("searches_by_game", "searches", ["game_id"], **_where("game_id IS NOT NULL"))
    for table, time in (("matchmaking_checks", "due_at"), ("closed_games", "changed_at")):
        op.create_table(
            table,
            sa.Column("game_id", ID, nullable=False),
            sa.Column("player_id", ID, nullable=False),
            sa.Column(time, TIME, nullable=False),
            sa.PrimaryKeyConstraint("game_id", "player_id", name=f"{table}_pkey"),
        )
    op.create_index("matchmaking_checks_due", "matchmaking_checks", ["due_at"])
    op.create_index("closed_games_by_player", "closed_games", ["player_id", "changed_at"])
    op.create_index("closed_games_by_age", "closed_games", ["changed_at"])


def _add_clocks() -> None:
    op.add_column("games", sa.Column("turn_began_at", TIME))
    op.add_column("games", sa.Column("offered_until", TIME))
    op.add_column("games", sa.Column("changed_at", TIME, nullable=False, server_default=sa.func.now()))
    op.create_index("games_to_lapse", "games", ["offered_until"], **_where("offered_until IS NOT NULL"))
    # In UTC, since Citus allows nothing here that depends on the time zone.
    op.execute("""
        UPDATE games SET turn_began_at = least(updated_at, timezone('UTC', timezone('UTC', deadline)
            - make_interval(secs => CAST(setup -> 'options' ->> 'turn_seconds' AS integer))))
        WHERE status = 'playing'
    """)


def _extend_lobby() -> None:
    op.add_column("lobby", sa.Column("open_seats", sa.Integer))
    op.add_column("lobby", sa.Column("held_by", ID))
    for game_id, seating in _run("SELECT id, seating FROM games JOIN lobby ON game_id = id").all():
        count = sum(not (seat.get("player_id") or seat.get("bot")) for seat in seating["seats"])
        _run("UPDATE lobby SET open_seats = :count WHERE game_id = :id", count=count, id=game_id)
    op.alter_column("lobby", "open_seats", nullable=False)
    op.drop_index("lobby_by_rules")
    columns = ["community", "rules_key", "open_seats", "created_at", "game_id"]
    op.create_index("lobby_by_rules", "lobby", columns, **_where("held_by IS NULL"))
    op.execute("""
        INSERT INTO matchmaking_checks SELECT game_id, player_id, now() FROM seats JOIN lobby USING (game_id)
    """)


def _name_destinations() -> None:
    op.add_column("deliveries", sa.Column("kind", ID, nullable=False, server_default="webhook"))
    op.execute("UPDATE deliveries SET kind = 'web_push' WHERE starts_with(destination_id, 'push')")
    op.execute("ALTER INDEX deliveries_by_owner RENAME TO deliveries_by_destination")


def _fill_unknowns() -> None:
    """Values that the first format did not keep."""
    op.execute("DELETE FROM idempotency_keys WHERE fingerprint IS NULL")
    op.alter_column("idempotency_keys", "fingerprint", nullable=False)
    op.execute("UPDATE rated_games SET weight = 1 WHERE weight IS NULL")
    op.alter_column("rated_games", "weight", nullable=False)
    op.execute("""
        UPDATE webhooks SET token_digest = (
            SELECT digest FROM tokens WHERE player_id = owner_id AND scope IS NULL AND expires_at IS NULL
            ORDER BY created_at LIMIT 1)
        WHERE token_digest IS NULL AND NOT set_with_key
    """)
    op.drop_column("webhooks", "set_with_key")


def _add_search(game: Any, player_id: str, **values: Any) -> None:
    person = _run(
        "SELECT app_id, coalesce((SELECT rating FROM ratings WHERE player_id = :id), 1500) FROM players WHERE id = :id",
        id=player_id,
    ).first()
    if person is None:
        return
    setup = game.setup | {"host_id": player_id, "app_id": person[0], "secret": values.pop("secret", "")}
    row = {"game_id": None, "rules_key": "", "entropy": "", "offered_until": game.created_at}
    row |= {"created_at": game.created_at} | values
    _run(
        """INSERT INTO searches (id, player_id, game_id, app_id, community, rules_key, setup, entropy, rating,
                                 in_pool, created_at, changed_at, offered_until)
           VALUES (:id, :player_id, :game_id, :app_id, :community, :rules_key, CAST(:setup AS json), :entropy, :rating,
                   :in_pool, :created_at, now(), :offered_until)
           ON CONFLICT DO NOTHING""",
        **row,
        player_id=player_id,
        app_id=person[0],
        community=game.setup.get("community", ""),
        setup=json.dumps(setup),
        rating=person[1],
        in_pool=row["game_id"] is None,
    )


def _convert_waiting_searches() -> None:
    """A table at which everyone came through matchmaking becomes a search for each. Any other table stays."""
    tables = _run("""
        SELECT DISTINCT ON (id) id, setup, seating, games.created_at, seats.rules_key, now() + make_interval(secs =>
            coalesce(CAST(setup -> 'options' ->> 'turn_seconds' AS integer), :expiry)) AS turn_ends
        FROM games JOIN seats ON game_id = id WHERE seats.rules_key IS NOT NULL AND games.status = 'waiting'
    """, expiry=EXPIRY_SECONDS).all()  # fmt: skip
    for game in tables:
        seated = [seat for seat in game.seating["seats"] if seat.get("player_id")]
        if not all(seat.get("matched") for seat in seated):
            continue
        fresh_until = _run("SELECT fresh_until FROM lobby WHERE game_id = :id", id=game.id).scalar()
        is_slow = (game.setup["options"].get("turn_seconds") or SLOW_SECONDS) >= SLOW_SECONDS
        for number, seat in enumerate(seated, 1):
            player_id, search_id, secret = seat["player_id"], game.id, game.setup["secret"]
            created_at = game.created_at
            if player_id != game.setup["host_id"]:
                created_at += timedelta(
                    microseconds=number
                )  # the oldest search gives the game its id and secret
                search_id, secret = f"g_{secrets.token_hex(8)}", secrets.token_hex(32)
                _add_search(game, player_id, id=game.id, game_id=search_id)
            _add_search(
                game,
                player_id,
                id=search_id,
                secret=secret,
                created_at=created_at,
                rules_key=game.rules_key,
                entropy=seat.get("entropy", ""),
                offered_until=game.turn_ends if is_slow else fresh_until or game.created_at,
            )
            _run(
                "INSERT INTO matchmaking_checks VALUES ('', :id, now()) ON CONFLICT DO NOTHING", id=player_id
            )
        _add_moves(game)
        _run("DELETE FROM event_log WHERE game_id = :id", id=game.id)
        _run("DELETE FROM games WHERE id = :id", id=game.id)


def _moves_of(seating: dict[str, Any]) -> dict[str, str]:
    pairs = zip(seating.get("departed", ()), seating.get("moved_to", ()), strict=False)
    return {player_id: game_id for player_id, game_id in pairs if game_id}


def _add_moves(game: Any) -> None:
    for player_id, game_id in _moves_of(game.seating).items():
        _add_search(game, player_id, id=game.id, game_id=game_id)


def _convert_moves() -> None:
    """For a player who was moved, the old table's id goes on standing for the new one, as a search's id does."""
    moved = "SELECT id, status, setup, seating, created_at FROM games WHERE seating -> 'moved_to' IS NOT NULL"
    for game in _run(moved).all():
        _add_moves(game)
        gone = _moves_of(game.seating)
        seats = [{} if seat.get("player_id") in gone else seat for seat in game.seating["seats"]]
        departed = [it for it in game.seating["departed"] if it not in gone]
        _save_seating(game.id, {"seats": seats} | ({"departed": departed} if departed else {}))
        _run("DELETE FROM seats WHERE game_id = :id AND player_id = ANY(:gone)", id=game.id, gone=list(gone))


def _convert_reservations() -> None:
    unplayed = _run(
        "SELECT id, status, setup, seating FROM games WHERE status IN ('waiting', 'cancelled')"
    ).all()
    for game in unplayed:
        if not any(seat.get("reserved_for") for seat in game.seating["seats"]):
            continue
        _save_seating(game.id, game.seating | {"seats": list(map(_with_reservation, game.seating["seats"]))})
        if (
            game.status == "waiting"
            and (game.setup["options"].get("turn_seconds") or SLOW_SECONDS) < SLOW_SECONDS
        ):
            # Time for its sender to come back after the upgrade.
            soon = "now() + interval '1 minute'"
            _run(f"UPDATE games SET offered_until = {soon}, wake_at = {soon} WHERE id = :id", id=game.id)


def _with_reservation(seat: dict[str, Any]) -> dict[str, Any]:
    if not seat.get("reserved_for"):
        return seat
    terms = {"exclusive": not seat.get("open_to_invite"), "hidden": bool(seat.get("unannounced"))}
    return {"reservation": {"player_id": seat["reserved_for"], **terms}}


def _save_seating(game_id: str, seating: dict[str, Any]) -> None:
    _run(
        "UPDATE games SET seating = CAST(:seating AS json) WHERE id = :id",
        seating=json.dumps(seating),
        id=game_id,
    )


def _recount_unplayed() -> None:
    """A game counts only once the player has had a turn in it."""
    op.execute("ALTER INDEX seats_yet_to_play RENAME TO seats_unplayed")
    rows = _run(
        "SELECT id, player_id, turn_player_id, seating FROM seats JOIN games ON game_id = id WHERE unplayed"
    )
    for game_id, player_id, in_turn, seating in rows.all():
        timed_out = any(it.get("player_id") == player_id and it.get("timeouts") for it in seating["seats"])
        if player_id != in_turn and not timed_out:
            _run(
                "UPDATE seats SET unplayed = false WHERE game_id = :game AND player_id = :id",
                game=game_id,
                id=player_id,
            )
