"""The rules of Briscola, as immutable values and pure functions. Standard library only.

>>> game, events = start(Rules(seats=3), Shuffle(secret=bytes(32)))
>>> seen = view(game, game.deal.turn)
>>> game, events = play(game, game.deal.turn, seen.hand[0])
>>> game.next_move
2
"""

from briscola.engine.cards import PACK, POINTS, STRENGTH, Card, parse_card, suit
from briscola.engine.deal import Deal
from briscola.engine.errors import CardNotInHand, GameOver, IllegalMove, NotYourTurn
from briscola.engine.game import Game, leave, play, start
from briscola.engine.record import Leave, Move, Record, replay
from briscola.engine.rules import Format, Rules
from briscola.engine.scoring import Outcome, Result
from briscola.engine.shuffle import Shuffle
from briscola.engine.trick import Play, Trick, beats, winning_play
from briscola.engine.views import View, event_view, view

__all__ = [
    "PACK",
    "POINTS",
    "STRENGTH",
    "Card",
    "CardNotInHand",
    "Deal",
    "Format",
    "Game",
    "GameOver",
    "IllegalMove",
    "Leave",
    "Move",
    "NotYourTurn",
    "Outcome",
    "Play",
    "Record",
    "Result",
    "Rules",
    "Shuffle",
    "Trick",
    "View",
    "beats",
    "event_view",
    "leave",
    "parse_card",
    "play",
    "replay",
    "start",
    "suit",
    "view",
    "winning_play",
]
