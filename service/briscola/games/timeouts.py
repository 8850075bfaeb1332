"""What happens when nobody acts: reminders, timeouts, and tables that never fill."""

from briscola.games import clock, seating, turns
from briscola.games.changes import change
from briscola.games.service import Service
from briscola.store import games, pruning
from briscola.store.table import Table

TIMEOUTS_TO_LEAVE = 3


def attend(service: Service, game_id: str) -> None:
    """Do whatever is due at this table, if anything still is, and set its next alarm."""

    def decide(table: Table) -> turns.Step:
        alarm = clock.next_alarm(service.settings, table)
        table = table._replace(wake_at=None)
        if alarm is None or alarm > table.now or table.status == "cancelled":
            return table, ()
        if table.status == "waiting":
            return seating.cancel(table)
        if table.deadline and table.deadline > table.now:
            return table._replace(reminded=True), ()
        return _time_out(table)

    with service.db.session() as session:
        table = games.load(session, game_id)
        if table is None:
            return
        if table.status == "cancelled" and table.now >= table.updated_at + clock.CANCELLED_KEPT_FOR:
            pruning.drop_cancelled_game(session, game_id)
        else:
            change(service.settings, session, table, decide)


def _time_out(table: Table) -> turns.Step:
    seat = turns.game_of(table).deal.turn
    if table.options.on_timeout == "forfeit" or table.seats[seat].timeouts + 1 >= TIMEOUTS_TO_LEAVE:
        return turns.resign(table, seat, "timed_out")
    return turns.lay_card(table, seat, turns.quick_card(turns.STAND_IN, turns.turn_view(table)), auto=True)
