"""When a table next needs the worker. All times are the database's."""

from datetime import datetime, timedelta

from briscola.bots import THINKING
from briscola.config import Settings
from briscola.store.table import Table

CANCELLED_KEPT_FOR = timedelta(days=7)
_REMINDER_SHARE = 0.25  # of the turn that is left when `game.deadline_near` is sent


def wind(settings: Settings, before: Table, after: Table) -> Table:
    """Set the deadline of a new turn, and the times at which the worker must look."""
    deadline, reminded, think_at = after.deadline, after.reminded, after.think_at
    if after.next_move != before.next_move:
        seat, seconds = after.to_play, after.options.turn_seconds
        # From now, not from the last deadline, so that an outage costs nobody more than one turn.
        deadline = after.now + timedelta(seconds=seconds) if seconds and seat.player_id else None
        reminded = False
        think_at = after.now if seat.bot in THINKING else None
    after = after._replace(deadline=deadline, reminded=reminded, think_at=think_at)

    wake_at = next_alarm(settings, after)
    # Waking early is harmless, and leaving this indexed column alone makes a move's update far cheaper.
    if after.status == "playing" and after.wake_at and (wake_at is None or after.wake_at < wake_at):
        return after
    return after._replace(wake_at=wake_at)


def next_alarm(settings: Settings, table: Table) -> datetime | None:
    if table.status == "waiting":
        return table.created_at + timedelta(seconds=settings.table_expiry_seconds)
    if table.status == "cancelled":
        return table.updated_at + CANCELLED_KEPT_FOR
    if table.deadline and not table.reminded:
        return table.deadline - timedelta(seconds=(table.options.turn_seconds or 0) * _REMINDER_SHARE)
    return table.deadline
