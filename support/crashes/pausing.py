"""Slow games in which a turn's time would run out during quiet hours or a holiday.

Only turns of an hour or more can pause, so one turn is cut to a few seconds in the database.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import psycopg

from support.client import ok, refused
from support.crashes.clients import Persistent
from support.crashes.history import Json, Pause
from support.crashes.playing import Host
from support.servers import sql
from support.staging import earlier

KINDS = ("holiday", "quiet hours", "holiday ended early")

_TURN_SECONDS, _CUT_TO_SECONDS = 3600, 3
_AWAY = timedelta(seconds=5)  # longer than the turn that is cut
_TIME_TO_FIRE = timedelta(seconds=_CUT_TO_SECONDS + 2)
_CUT = f"""
    UPDATE games SET {earlier(f"{_TURN_SECONDS - _CUT_TO_SECONDS} s", "deadline")}, wake_at = now(), reminded = true,
        row_version = row_version + 1
    WHERE id = %s AND version = %s"""


@dataclass
class PauseHost(Host):
    database_url: str

    def host(self, count: int) -> None:
        kind = KINDS[(self.number + count) % len(KINDS)]
        (opponent,) = self.some_people(1)
        # A new account, which no late repeat of an earlier request can reach.
        sleeper = opponent.newcomer("Sleeper")
        quiet = self._set_quiet_hours(sleeper) if kind == "quiet hours" else None
        rules = {"turn_seconds": _TURN_SECONDS, "on_timeout": self.rng.choice(("autoplay", "forfeit"))}
        table = ok(sleeper.post("/v1/games", rules | {"dealer": 0}, headers=self.new_key()))
        game = self.play(opponent.join(table), until_move=2)
        if game["status"] == "playing":
            self._cut_turn(game)
            if pause := quiet or self._go_on_holiday(sleeper, kind):
                self._stay_away(sleeper, game, pause)
        game = self.play(sleeper.game(game), until_move=6)
        opponent.leave(game)

    def _set_quiet_hours(self, sleeper: Persistent) -> Pause:
        start = _now().replace(second=0, microsecond=0) - timedelta(hours=1)
        end = start + timedelta(hours=3)
        hours = {"from": f"{start:%H:%M}", "to": f"{end:%H:%M}", "zone": "UTC"}
        ok(sleeper.patch("/v1/me", {"quiet_hours": hours}))
        return Pause("quiet hours", sleeper.id, _now(), end)

    def _go_on_holiday(self, sleeper: Persistent, kind: str) -> Pause | None:
        until = _now() + (_AWAY if kind == "holiday" else timedelta(days=1))
        reply = sleeper.put("/v1/me/holiday", {"until": until.isoformat()})
        if reply.is_error and _now() > until:  # it was over before the request got through
            refused(reply, "invalid_request")
            return None
        ok(reply)
        return Pause(kind, sleeper.id, _now(), until)

    def _stay_away(self, sleeper: Persistent, game: Json, pause: Pause) -> None:
        """Until the timeout, or a little after it is due: an outage can put it off for long."""
        back_at, shown = pause.start + _AWAY, sleeper.game(game)
        if shown["version"] == game["version"]:
            self.history.deadlines[game["id"], game["version"]] = shown["turn"]["deadline"]
        self._wait(sleeper, game, back_at)
        if pause.kind == "holiday ended early":
            pause = pause._replace(end=_now())
            ok(sleeper.delete("/v1/me/holiday"))
        self.history.pauses.append(pause)
        if pause.kind != "quiet hours":
            self._wait(sleeper, game, _now() + _TIME_TO_FIRE)

    def _wait(self, sleeper: Persistent, game: Json, until: datetime) -> None:
        while (
            _now() < until and sleeper.game(game, wait=1, after=game["version"])["version"] == game["version"]
        ):
            pass

    def _cut_turn(self, game: Json) -> None:
        """If the database is away, the turn keeps its length, which breaks no promise either."""
        self.history.cut_turns[game["id"], game["version"]] = _CUT_TO_SECONDS
        with suppress(psycopg.OperationalError):
            sql(self.database_url, _CUT, game["id"], game["version"])


def _now() -> datetime:
    return datetime.now(UTC)
