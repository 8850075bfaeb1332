"""Why the engine refuses a move. No message depends on a card that the mover cannot see."""


class IllegalMove(ValueError):
    code: str


class GameOver(IllegalMove):
    code = "game_over"


class NotYourTurn(IllegalMove):
    code = "not_your_turn"


class CardNotInHand(IllegalMove):
    code = "card_not_in_hand"
