"""The forty cards. A card is its code: the rank, then the suit, as in "AH"."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

Card: TypeAlias = str

SUITS = "CDHS"
RANKS = "24567JQK3A"  # weakest first
_RANK_POINTS = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}

PACK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
POINTS: Mapping[Card, int] = MappingProxyType({card: _RANK_POINTS.get(card[0], 0) for card in PACK})
STRENGTH: Mapping[Card, int] = MappingProxyType({card: RANKS.index(card[0]) for card in PACK})

# Phone keyboards put a variation selector after a suit symbol.
_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f")


def suit(card: Card) -> str:
    return card[1]


def parse_card(text: str) -> Card:
    """Read a card as a person may write it: any letter case, spaces, a suit symbol."""
    if text in POINTS:
        return text
    code = "".join(text.split()).translate(_SYMBOLS).upper()
    if code in POINTS:
        return code
    if code[:-1] in ("8", "9", "10", "T") and code[-1] in SUITS:
        raise ValueError("This pack has no 8, 9 or 10: the ranks are A 2 3 4 5 6 7 J Q K.")
    raise ValueError("A card is a rank (A 2 3 4 5 6 7 J Q K), then a suit (C D H S), as in AH or 3C.")


def check_deck(cards: Sequence[Card]) -> None:
    """Raise ValueError unless `cards` is the whole pack, each card once."""
    if len(cards) != len(PACK):
        raise ValueError(f"A deck has 40 cards, and this one has {len(cards)}.")
    if missing := [card for card in PACK if card not in cards]:
        surplus = sorted(Counter(cards) - Counter(PACK))
        raise ValueError(
            f"A deck holds each card once: put {', '.join(missing)} in place of the extra {', '.join(surplus)}."
        )
