"""The public tables that are on offer."""

from datetime import timedelta

from briscola.store.database import Session
from briscola.store.games import COLUMNS, from_row
from briscola.store.query import Query
from briscola.store.seats import Position
from briscola.store.table import Options, Table

_OFFER = Query("""
    INSERT INTO lobby (game_id, pool, rules_key, created_at, fresh_until)
    SELECT id, :pool, :rules_key, created_at, clock_timestamp() + :fresh_for
    FROM games WHERE id = :game_id AND status = 'waiting' FOR SHARE
    ON CONFLICT (game_id) DO UPDATE SET fresh_until = excluded.fresh_until
""")
_WITHDRAW = Query("DELETE FROM lobby WHERE game_id = :game_id")
_OLDEST = f"""
    SELECT {COLUMNS} FROM (
        SELECT game_id, created_at FROM lobby WHERE pool = :pool AND fresh_until > now() AND {{condition}}
        ORDER BY created_at, game_id LIMIT :limit
    ) l JOIN games g ON g.id = l.game_id ORDER BY l.created_at, l.game_id"""
_PAGE = Query(_OLDEST.format(condition="(created_at, game_id) > (:at, :id)"))
_MATCH = Query(_OLDEST.format(condition="rules_key = :rules_key"))
_LOCK = Query("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")


def rules_key(options: Options) -> str | None:
    """Equal for tables that matchmaking treats as the same; None for those that it never uses."""
    if not options.rated:
        return None
    rules = options.rules
    return f"{rules.seats} {rules.format} {rules.target} {rules.race} {options.turn_seconds} {options.on_timeout}"


def offer(session: Session, table: Table, fresh_for: timedelta) -> None:
    key = rules_key(table.options)
    session.run(_OFFER, game_id=table.id, pool=table.setup.pool, rules_key=key, fresh_for=fresh_for)


def withdraw(session: Session, game_id: str) -> None:
    session.run(_WITHDRAW, game_id=game_id)


def page(session: Session, pool: str, after: Position, limit: int) -> list[Table]:
    return [from_row(row) for row in session.all(_PAGE, pool=pool, at=after[0], id=after[1], limit=limit)]


def take_turn(session: Session, pool: str, options: Options) -> None:
    """Queue behind everyone else who is asking for these rules, until the transaction ends."""
    session.run(_LOCK, name=f"matchmaking {pool} {rules_key(options)}")


def oldest_match(session: Session, pool: str, options: Options) -> Table | None:
    row = session.one(_MATCH, pool=pool, rules_key=rules_key(options), limit=1)
    return None if row is None else from_row(row)
