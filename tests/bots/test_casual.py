from random import Random

import pytest

from briscola.bots import casual
from briscola.engine import Play, Rules
from tests.bots.playing import after, new_game, turn_view


@pytest.mark.parametrize(
    ("seats", "trick", "hand", "card"),
    [
        pytest.param(2, "", "AC 4D 2H", "4D", id="leads a worthless card"),
        pytest.param(2, "", "AC 3D 2H", "2H", id="leads a small trump sooner than ten points"),
        pytest.param(2, "5C", "2H 4D KS", "4D", id="ducks a worthless trick"),
        pytest.param(2, "JC", "2H 4D KS", "4D", id="keeps its trump from two points"),
        pytest.param(2, "AC", "KH 2H 4D", "2H", id="trumps an ace cheaply"),
        pytest.param(2, "5C", "AC 7C 2H", "AC", id="banks an ace when it plays last"),
        pytest.param(3, "5C", "AC 4D 2H", "4D", id="keeps the ace while another may trump it"),
        pytest.param(2, "AH", "3H JD 3S", "JD", id="gives little to a lost trick"),
    ],
)
def test_with_hearts_as_trumps_it(seats, trick, hand, card):
    plays = tuple(Play(seat, played) for seat, played in enumerate(trick.split()))
    seen = turn_view(new_game(Rules(seats), 0))._replace(
        trump_card="7H", trick=plays, hand=tuple(hand.split())
    )
    assert casual(seen, Random(0)) == card


def test_it_does_not_count():
    for moves in range(10, 38):
        seen = turn_view(after(new_game(Rules(), 0), moves))
        forgetful = seen._replace(played=(), last_trick=None, points=(0, 0))
        assert casual(seen, Random(0)) == casual(forgetful, Random(0))
