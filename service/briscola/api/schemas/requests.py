"""A move, and what clients put in a URL."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from marshmallow import ValidationError, fields, validates_schema

from briscola import times
from briscola.api.schemas.fields import (
    Card,
    Enum,
    Integer,
    Request,
    Seconds,
    Text,
    about,
    option,
    optional,
    read_with,
)
from briscola.errors import Coded
from briscola.ids import ID_PATTERN
from briscola.models import ClubChoice

MAX_WAIT = 60
MAX_MARK = 1000
MAX_APP_CLUB = 200
MAX_NUMBER = 2**31 - 1000


def tag_field(**options: Any) -> Text:
    return Text(1, 100, **options)


def app_club_field(**options: Any) -> Text:
    return Text(1, MAX_APP_CLUB, exact=True, **options)


class _NamesAClub(Request):
    @validates_schema
    def _check_club(self, data: dict[str, Any], **_: Any) -> None:
        if "club_id" in data and "app_club" in data:
            raise ValidationError(Coded("conflict", "Give either this or club_id."), "app_club")
        if club_choice_of(data) and data.get("visibility") == "public":
            cure = "Only a club's members can play there, so nothing of a club's is public: leave this out."
            raise ValidationError(Coded("conflict", cure), "visibility")


class InClub(_NamesAClub):
    """For the body of a request for a game or a tournament."""

    club_id = Text(1, 60, **option("A club of yours. Only its members can play, and all of them can watch."))
    app_club = app_club_field(
        **option(
            "With an app's key, in place of `club_id`: the app's own id for a club, which is made on first use."
        )
    )


class OfClub(_NamesAClub):
    """For the query of a list."""

    club_id = Text(1, 60, **optional("Those of this club, of which you are a member."))
    app_club = app_club_field(
        **optional("With an app's key, in place of `club_id`: the app's own id for it.")
    )


def club_choice_of(given: Mapping[str, Any]) -> ClubChoice | None:
    choice = ClubChoice(given.get("club_id"), given.get("app_club"))
    return choice if any(choice) else None


class CardChoice(Request):
    EXAMPLE: ClassVar = {"card": "KH"}
    card = Card(**about("A card from your hand, such as AH."))


def _wait(until: str) -> Seconds:
    return Seconds(MAX_WAIT, **optional(f"Hold the reply for up to this many seconds, until {until}."))


def _after(description: str) -> Integer:
    return Integer(0, MAX_NUMBER, **optional(description))


class PageQuery(Request):
    cursor = fields.String(**optional("The `next` of the previous page."))
    limit = Integer(1, 200, **optional("The most items on a page.", 50))


class LeaderboardQuery(PageQuery):
    programs = fields.Boolean(
        truthy={"true", "True", "1"},
        falsy={"false", "False", "0"},
        error_messages={"invalid": "Give true or false."},
        **optional("True for the programs' board, in place of the people's.", False),
    )


class MoveQuery(Request):
    wait = _wait("it is your turn again, or the game is over")


class GameQuery(Request):
    wait = _wait("it is your turn or the game is over; or, with `after`, until there is anything new")
    after = _after("With `wait`: return as soon as `version` is above this.")


class EventsQuery(PageQuery):
    after = _after("Only the events with a higher number.")
    wait = _wait("there is such an event")


class StreamQuery(Request):
    after = _after("Start after the event with this number.")


_CONFLICTS = (("turn", "invited"), ("invited", "tag"), ("turn", "order"), ("invited", "order"))


class GamesQuery(PageQuery, OfClub):
    status = Enum("GameStatus", **optional("Only the games with this status."))
    turn = Enum("Turn", **optional("`me`: only the games that await your card, nearest deadline first."))
    wait = _wait("any game awaits your card (with `turn=me`), or you are invited to any (with `invited=me`)")
    invited = Enum("Turn", **optional("`me`: only the challenges and rematches that await your answer."))
    tag = tag_field(
        **optional(
            "Only the games that you gave this tag. With an app's key, those that the key gave it, whoever opened"
            " them. Not with `invited`."
        )
    )
    order = Enum("GameOrder", **optional("Not with `turn` or `invited`. Default: `created`."))

    @validates_schema
    def _check_filters(self, data: dict[str, Any], **_: Any) -> None:
        for first, second in _CONFLICTS:
            if first in data and second in data:
                raise ValidationError(
                    Coded("conflict", f"This cannot be combined with {first}: leave one out."), second
                )
        if data.get("order") == "finished" and data.get("status", "finished") != "finished":
            raise ValidationError(
                Coded("conflict", "order=finished lists only finished games: leave this out."), "status"
            )
        if "wait" in data and "turn" not in data and "invited" not in data:
            raise ValidationError(
                Coded(
                    "conflict", "Only the inbox and invitations can be waited on: add turn=me or invited=me."
                ),
                "wait",
            )
        if "turn" in data and data.get("status", "playing") != "playing":
            raise ValidationError(
                Coded("conflict", "A game that awaits your card is always playing: leave this out."), "status"
            )
        if "invited" in data and data.get("status", "waiting") != "waiting":
            raise ValidationError(
                Coded("conflict", "A game that awaits your answer is always waiting: leave this out."),
                "status",
            )


class MarkQuery(Request):
    after = Text(1, MAX_MARK, **optional("The `mark` that you have."))


class ActivityQuery(MarkQuery):
    wait = _wait("anything has changed")


class StatsQuery(Request):
    against = Text(1, 60, **optional("Another player's id, for the head-to-head."))


class _Since(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if ID_PATTERN.fullmatch(text := value.strip()):
            return text
        text = re.sub(r"(:\d\d|\d{3}|GMT) +(?=\d\d:?\d\d(\[.*)?$)", r"\1+", text)  # a bare + reads as a space
        return read_with(times.read_day_or_moment, text)


class RecordsQuery(Request):
    since = _Since(
        **optional(
            "Resume after the record with this `id`, or after this time,"
            " which has `Z` or an offset. A date alone is its start in UTC."
        )
    )
