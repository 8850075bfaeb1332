"""Computer players. Each takes one seat's view and a source of randomness, and returns a card."""

from collections.abc import Callable, Mapping
from importlib import import_module
from random import Random
from typing import TypeAlias

from briscola.bots.casual import casual
from briscola.engine import Card, View

Bot: TypeAlias = Callable[[View, Random], Card]


def random_card(view: View, rng: Random) -> Card:
    return rng.choice(view.hand)


def _expert(view: View, rng: Random) -> Card:
    # Imported on first use, so that only the processes that think pay for numpy and the weights.
    expert: Bot = import_module("briscola.bots.expert").expert
    return expert(view, rng)


BOTS: Mapping[str, Bot] = {"random": random_card, "casual": casual, "expert": _expert}

# These take too long to answer inside a request.
THINKING = frozenset({"expert"})
