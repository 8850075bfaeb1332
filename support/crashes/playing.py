"""Playing games to their end, as people who double-tap, oversleep, resign and play again."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from random import Random

from support.client import ok
from support.crashes.clients import Persistent
from support.crashes.history import History, Json
from support.tools import at_once

SHORT_TURN = 2
_OVERTAKEN = ("move_conflict", "game_over", "not_seated")  # a deadline, or the other tap, got in first


@dataclass
class Host(ABC):
    """One thread, which plays every person's seat at its tables. They sit at other hosts' at the same time."""

    number: int
    regulars: Mapping[str, Persistent]  # whom every host draws on
    history: History
    rng: Random
    think_seconds: float  # before each card
    closing: threading.Event

    @abstractmethod
    def host(self, count: int) -> None:
        """Set up one game or event, the host's `count`th, and see it to its end."""

    def some_people(self, count: int) -> list[Persistent]:
        return self.rng.sample(list(self.regulars.values()), count)

    def some_rules(self) -> Json:
        rng = self.rng
        rules: Json = {"seats": rng.choice((2, 2, 3, 4)), "race": rng.random() < 0.3}
        if rng.random() < 0.4:
            rules |= {"format": rng.choice(("deals", "running_total")), "target": rng.choice((1, 1, 2))}
        return rules

    def new_key(self) -> dict[str, str]:
        return {"Idempotency-Key": self.rng.randbytes(12).hex()}

    def play_and_maybe_again(self, game: Json) -> None:
        game = self.play(game)
        if self.rng.random() < 0.2 and not self.closing.is_set():
            self.play(self._rematch(game))

    def play(self, game: Json, until_move: int | None = None) -> Json:
        reader = self._seated(game)[0]
        while game["status"] == "playing" and not (until_move and game["next_move"] >= until_move):
            player = game["seats"][game["turn"]["seat"]]["player"]
            if player is None:
                game = self._await_next_move(reader, game)
            elif game["you"] and game["you"]["your_turn"]:
                game = self._take_turn(self.history.people[player["id"]], game)
            else:
                game = self.history.people[player["id"]].game(game)
        return game

    def _rematch(self, game: Json) -> Json:
        if game["status"] != "finished" or any(seat["left"] for seat in game["seats"]):
            return game
        path = f"/v1/games/{game['id']}/rematch"
        asked = at_once(*(partial(person.post, path) for person in self._seated(game)))
        return max(map(ok, asked), key=lambda successor: successor["version"])

    def _take_turn(self, person: Persistent, game: Json) -> Json:
        rng, closing = self.rng, self.closing.wait(self.think_seconds)
        hurried = game["rules"]["turn_seconds"] == SHORT_TURN
        if hurried and not closing and (game["next_move"] == 2 or rng.random() < 0.1):
            return self._await_next_move(person, game)
        # Thinking is dear, so most games with `expert` end early.
        thinking = any(seat["bot"] == "expert" for seat in game["seats"])
        if rng.random() < (0.1 if thinking and game["next_move"] > 4 else 0.003) or (thinking and closing):
            return person.leave(game)
        cards = rng.choices(game["you"]["hand"], k=2 if rng.random() < 0.05 else 1)
        replies = at_once(*(partial(person.lay, game, card) for card in cards))
        if not any(reply.is_success for reply in replies):
            may_time_out = self.history.seconds_for_turn(game, game["version"]) < 60
            assert may_time_out and replies[0].json()["code"] in _OVERTAKEN, replies[0].text
            return person.game(game)
        return next(reply.json() for reply in replies if reply.is_success)

    def _await_next_move(self, reader: Persistent, game: Json) -> Json:
        number = game["next_move"]
        while game["next_move"] == number:
            game = reader.game(game, wait=10, after=game["version"])
        return game

    def _seated(self, game: Json) -> list[Persistent]:
        return [self.history.people[seat["player"]["id"]] for seat in game["seats"] if seat["player"]]
