"""What can happen in a game. `Event` is the union of these, told apart by `type`."""

from typing import Any, ClassVar

from marshmallow.fields import Boolean, DateTime, Field, Integer, List, String

from briscola.api.schemas import examples
from briscola.api.schemas.fields import Card, Described, Named, Word, about, nullable
from briscola.api.schemas.game import Paged

_FIELDS: dict[str, dict[str, Field[Any]]] = {
    "seat_taken": {"seat": Integer(**about("Where someone, or a bot, sat down."))},
    "deal_started": {
        "deal": Integer(**about("The deal's number.")),
        "dealer": Integer(**about("The dealer's seat.")),
        "trump_card": Card(**about("The card that was turned up.")),
        "hand": List(Card(), **nullable("Your own three cards. Null for a spectator.")),
    },
    "card_played": {
        "move": Integer(**about("The move's number.")),
        "seat": Integer(**about("Who played.")),
        "card": Card(**about("The card.")),
        "auto": Boolean(**about("Whether it was played for someone who timed out or left.")),
    },
    "trick_won": {"seat": Integer(**about("Who took the trick.")), "points": Integer(**about("Its worth."))},
    "card_drawn": {
        "seat": Integer(**about("Who drew.")),
        "card": Card(**nullable("Null unless it is your own, or the face-up trump.")),
    },
    "deal_ended": {
        "deal": Integer(**about("The deal's number.")),
        "scores": List(Integer(), **about("Each seat's points in it.")),
        "winner": Integer(**nullable("The seat that gained a win from it, if any.")),
    },
    "seat_left": {"seat": Integer(**about("Who left.")), "reason": Word("LeaveReason", **about("Why."))},
    "game_ended": {"winner": Integer(**nullable("The winning seat. Null when first place is shared."))},
    "game_cancelled": {},
    "rematch_offered": {"game_id": String(**about("The successor's id."))},
}


def _name(kind: str) -> str:
    return kind.title().replace("_", "") + "Event"


EVENT_SCHEMAS = {
    _name(kind): Described.from_dict(
        {
            "number": Integer(**about("From 1, with no gaps, and the same for every viewer.")),
            "at": DateTime(**about("When it happened.")),
            "type": String(**about("The kind of event.", const=kind)),
            **fields,
        },
        name=_name(kind),
    )
    for kind, fields in _FIELDS.items()
}
_REFERENCES = {kind: f"#/components/schemas/{_name(kind)}" for kind in _FIELDS}
EVENT_UNION = {
    "oneOf": [{"$ref": reference} for reference in _REFERENCES.values()],
    "discriminator": {"propertyName": "type", "mapping": _REFERENCES},
}


class EventList(Paged):
    EXAMPLE: ClassVar = examples.page(examples.EVENT)
    items = List(Named("Event"), **about("Oldest first."))
