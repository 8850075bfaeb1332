"""The kinds of value that requests and replies are made of. Each refusal says what would be accepted."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar, get_args

from marshmallow import Schema, ValidationError, fields, pre_load
from marshmallow.validate import Length, Range

from briscola import engine
from briscola.api.schemas.problem_kinds import KINDS
from briscola.bots import BOTS
from briscola.engine.events import LeaveReason
from briscola.engine.rules import FORMATS
from briscola.errors import FAULT_CODES, Coded, invalid
from briscola.models import CancelReason, Hold, OnTimeout, Status, Visibility

T = TypeVar("T")

ENUMS: dict[str, tuple[str, Sequence[str]]] = {
    "BotName": ("A computer player: `random`, the sensible `casual`, or the strong `expert`.", tuple(BOTS)),
    "Format": (
        "`one_deal`: most points. `deals`: first to `target` deals. `running_total`: first to `target` games of 61.",
        FORMATS,
    ),
    "GameStatus": ("Where the game stands.", get_args(Status)),
    "Visibility": ("Anyone can watch a public game, and find it in the lobby.", get_args(Visibility)),
    "OnTimeout": (
        "`autoplay` plays a card, and a third timeout in a row is leaving. Under `forfeit` the first is.",
        get_args(OnTimeout),
    ),
    "Suit": ("Clubs, diamonds, hearts or spades.", ("C", "D", "H", "S")),
    "LeaveReason": ("Why a seat was given up.", get_args(LeaveReason)),
    "EndReason": ("`forfeit` when too few stayed to play on.", ("played", "forfeit")),
    "Hold": (
        "`unplayed_games`: play your first card in the matched games that await it. `no_shows`: the bar for walk-outs. "
        "`holiday`: you are on one, and the game would pause.",
        get_args(Hold),
    ),
    "CancelReason": (
        "In play: the players `agreed`, one had `abandoned` it, or the `app` or a tournament's `organiser` ended it. "
        "Before the deal: it was `declined`, `withdrawn` by its creator, or `expired`. "
        "A tournament's game is `withdrawn` if all its players left the tournament.",
        get_args(CancelReason),
    ),
    "GameOrder": (
        "`created`: the newest first. `finished`: only finished games, the latest to end first.",
        ("created", "finished"),
    ),
    "InviteKind": ("What an invite is for.", ("game", "tournament", "club")),
    "Turn": ("Whose turn it must be.", ("me",)),
    "FaultCode": ("What is wrong with one value. Treat one that you do not know as `invalid`.", FAULT_CODES),
    "ProblemCode": ("What went wrong. `/problems/{code}` explains each.", tuple(KINDS)),
}
# A generated client fails on a value that its `enum` lacks. So these never gain one, and all other lists of
# words are strings in the document, with today's values under KNOWN_VALUES.
_CLOSED = {
    *("BotName", "Format", "GameStatus", "Visibility", "OnTimeout", "Suit", "LeaveReason", "EndReason"),
    *("Turn", "WebhookStatus", "DeliveryStatus"),
}
KNOWN_VALUES = "x-extensible-enum"

_CARD = {
    "type": "string",
    "pattern": "^[A2-7JQK][CDHS]$",
    "description": "A rank, then a suit. Strongest first: A (11 points), 3 (10), K (4), Q (3), J (2), 7 6 5 4 2.",
    "examples": ["AH"],
}

# In a request. `turn_seconds: null` is a game with no clock, and `quiet_hours: null` ends them.
NULL_HAS_A_MEANING = frozenset({"turn_seconds", "quiet_hours"})

_LONGEST_DECOMPOSITION = 4  # of one character
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,30})(\.0*)?\s*")
# Controls, lone surrogates, line separators, and the marks that reorder the text around a name.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Described(Schema):
    EXAMPLE: ClassVar[Any] = None


class Request(Described):
    """`null`, `""` and `[]` are what many clients send for a field that was never set."""

    error_messages: ClassVar = {"type": Coded("wrong_type", "Give a JSON object, in curly brackets.")}  # type: ignore[misc]

    @cached_property
    def _required(self) -> set[str]:
        return {field.data_key or name for name, field in self.fields.items() if field.required}

    @pre_load
    def _drop_unset(self, data: Any, **_: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if not self._is_unset(name, value)}

    def _is_unset(self, name: str, value: Any) -> bool:
        if value is None:
            return name not in NULL_HAS_A_MEANING
        return value in ("", []) and name not in self._required


def about(description: str, **schema: Any) -> dict[str, Any]:
    """The arguments of a field that must be present."""
    return {
        "required": True,
        "metadata": {"description": description, **schema},
        "error_messages": {"required": Coded("required", f"This is required. {description}")},
    }


def nullable(description: str) -> dict[str, Any]:
    return about(description) | {"allow_none": True}


def optional(description: str, default: Any = None) -> dict[str, Any]:
    arguments: dict[str, Any] = {"metadata": {"description": description}}
    return arguments if default is None else arguments | {"load_default": default}


def option(description: str, default: Any = None) -> dict[str, Any]:
    """Its default is in the text alone: generated clients make a field with a `default` compulsory."""
    shown = "" if default is None else f" Default: `{str(default).lower()}`."
    return {"metadata": {"description": description + shown, "if_left_out": default}, "allow_none": True}


def define_enum(name: str, description: str, values: Sequence[str]) -> None:
    """For `Enum(name)`."""
    ENUMS[name] = description, values


def named_schemas() -> dict[str, dict[str, Any]]:
    return {"Card": _CARD} | {name: _enum_schema(name) for name in ENUMS}


def _enum_schema(name: str) -> dict[str, Any]:
    text, values = ENUMS[name]
    if name in _CLOSED:
        return {"type": "string", "enum": list(values), "description": text}
    listed = ", ".join(f"`{value}`" for value in values)
    return {"type": "string", KNOWN_VALUES: list(values), "description": f"{text} So far: {listed}."}


def read_with(read: Callable[[str], T], value: Any, code: str = "invalid") -> T:
    """`read` raises a ValueError that says what to give, as those of `briscola.times` do."""
    try:
        return read(str(value) if isinstance(value, str | int | float) else "")
    except ValueError as error:
        raise ValidationError(Coded(code, str(error))) from None


class DateTime(fields.DateTime):
    def _serialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return value  # the JSON provider writes every time, in one format


class Named(fields.Field[Any]):
    """A value whose schema has a name of its own in the document."""

    def __init__(self, schema_name: str, **options: Any) -> None:
        super().__init__(**options)
        self.schema_name = schema_name


class Enum(Named):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        words = ENUMS[self.schema_name][1]
        if isinstance(value, str) and (word := value.strip().lower()) in words:
            return word
        raise ValidationError(Coded("unknown_value", f"Choose one of: {', '.join(words)}."))


class Card(Named):
    def __init__(self, **options: Any) -> None:
        super().__init__("Card", **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        return read_with(engine.parse_card, value, "unknown_value")


def _whole_number(value: Any) -> int | None:
    """`3`, `3.0`, `"3"` or `"3.0"`: some clients have only floats, and a URL has only text."""
    if isinstance(value, str):
        return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(value)) else None
    return int(value) if type(value) is int or (type(value) is float and value.is_integer()) else None


class Integer(fields.Integer):
    def __init__(self, least: int, most: int, **options: Any) -> None:
        self._cure = f"Give a whole number from {least} to {most}."
        super().__init__(validate=Range(least, most, error=Coded("out_of_range", self._cure)), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if (number := _whole_number(value)) is None:
            raise ValidationError(Coded("wrong_type", self._cure))
        return number


def move_number(in_path: str) -> int:
    """It has no range, since a number that is not the next move's is a `move_conflict`."""
    if (number := _whole_number(in_path)) is None:
        detail = Coded("wrong_type", "Put the game's next_move here: a whole number, from 1.")
        raise invalid({"parameter": "n", "detail": detail})
    return number


class Seconds(fields.Float):
    def __init__(self, most: int, **options: Any) -> None:
        cure = f"Give a number of seconds from 0 to {most}."
        messages: dict[str, Any] = dict.fromkeys(("invalid", "special"), Coded("wrong_type", cure))
        super().__init__(
            validate=Range(0, most, error=Coded("out_of_range", cure)), error_messages=messages, **options
        )


class Boolean(fields.Boolean):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if isinstance(value, bool):
            return value
        raise ValidationError(Coded("wrong_type", "Give true or false, with no quotes."))


def _length(least: int, most: int, cure: str) -> list[Length]:
    return [
        Length(min=least, error=Coded("too_short", cure)),
        Length(max=most, error=Coded("too_long", cure)),
    ]


class Text(fields.String):
    """It is read as NFC, so that text which looks the same is the same.

    `exact` is for what is hashed, or is another system's identifier: NFC would merge two of an app's users.
    """

    def __init__(
        self,
        least: int,
        most: int,
        trim: bool = True,
        forbidden: str = "",
        exact: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(validate=_length(least, most, f"Give {least} to {most} characters."), **options)
        self._least, self._trim, self._forbidden, self._exact = least, trim, forbidden, exact
        self._longest_decomposed = most * _LONGEST_DECOMPOSITION

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str):
            raise ValidationError(Coded("wrong_type", "Give text, in double quotes."))
        text = value.strip() if self._trim else value
        # Longer text is refused either way, and sorting a long run of accents takes quadratic time.
        if not self._exact and len(text) <= self._longest_decomposed:
            text = unicodedata.normalize("NFC", text)
        if unsafe := _UNSAFE.search(text):
            raise ValidationError(
                Coded("forbidden_character", f"Leave out control characters, such as U+{ord(unsafe[0]):04X}.")
            )
        if self._forbidden and self._forbidden in text:
            raise ValidationError(Coded("forbidden_character", f"Leave out the character {self._forbidden}."))
        if self._least and text and all(unicodedata.category(letter) in ("Cf", "Zs") for letter in text):
            raise ValidationError(Coded("blank", "Give at least one character that can be seen."))
        return text


class Typed(fields.String):
    """A code as a person typed or pasted it, line breaks and all. It is never stored or shown."""

    def __init__(self, most: int, **options: Any) -> None:
        super().__init__(validate=_length(1, most, f"Give 1 to {most} characters."), **options)
        self.error_messages["invalid"] = Coded("wrong_type", "Give text, in double quotes.")


class Items(fields.List[Any]):
    def __init__(self, item: fields.Field[Any], least: int, most: int, noun: str, **options: Any) -> None:
        wanted = f"Give a list of {most if least == most else f'{least} to {most}'} {noun}"
        checks = [*_length(least, most, f"{wanted}."), *filter(None, [options.pop("validate", None)])]
        super().__init__(item, validate=checks, **options)
        self._wanted = wanted

    def _deserialize(self, value: Any, *arguments: Any, **options: Any) -> list[Any]:
        if not isinstance(value, list):
            raise ValidationError(Coded("wrong_type", f"{self._wanted}, in square brackets."))
        # A null item gets its own field's message, which says what would do.
        return super()._deserialize(["" if item is None else item for item in value], *arguments, **options)


class Header(fields.String):
    """A header that holds a client's own text."""

    def __init__(self, name: str, most: int, description: str, example: str) -> None:
        super().__init__(
            data_key=name,
            validate=_length(1, most, f"Give 1 to {most} characters."),
            metadata={"description": description, "example": example},
        )

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        try:
            text: str = value.encode("latin-1").decode().strip()  # WSGI gives a header's bytes as Latin-1
        except UnicodeError:
            raise ValidationError(
                Coded(
                    "forbidden_character",
                    "Send this header in UTF-8. Some libraries do that only if given bytes.",
                )
            ) from None
        if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
            raise ValidationError(Coded("forbidden_character", "Leave out control characters."))
        return text
