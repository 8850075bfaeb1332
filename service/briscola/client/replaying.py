"""Playing a record's moves again by the rules, and comparing the scores that it claims."""

from collections import deque
from typing import Literal, get_args

from briscola import engine
from briscola.client.record_file import Field, Wrong
from briscola.client.text import counted
from briscola.engine import Game, Outcome, Result
from briscola.engine.events import LeaveReason

_ENDINGS: tuple[Literal["played", "forfeit"], ...] = ("played", "forfeit")


def replay(record: Field, rules: engine.Rules, shuffle: engine.Shuffle, dealer: int, bots: list[int]) -> Game:
    game, _ = engine.start(rules, shuffle, dealer, bots)
    leaves = deque(record["leaves"].items())
    for move in (*record["moves"].items(), None):
        while leaves and leaves[0]["before_move"].whole() == game.next_move:
            game = _leave(game, leaves.popleft())
        if move is not None:
            game = _play(game, move)
    if leaves:
        raise Wrong(f"{leaves[0].path} is out of order, or comes before a move that the game never reached.")
    if not game.outcome:
        raise Wrong(f"The moves stop after move {game.next_move - 1}, when the game is not over.")
    if (decks := len(record["decks"].items())) != game.deal.number:
        raise Wrong(f"The record has {counted(decks, 'deck')} for {counted(game.deal.number, 'deal')}.")
    return game


def _leave(game: Game, leaving: Field) -> Game:
    seat = leaving["seat"].whole(0, game.rules.seats - 1)
    if game.outcome or seat in game.left or seat in game.bots:
        why = "the game is over" if game.outcome else "it is a bot" if seat in game.bots else "it has left"
        raise Wrong(f"Seat {seat} cannot leave before move {game.next_move}: {why}.")
    return engine.leave(game, seat, leaving["reason"].word(get_args(LeaveReason)))[0]


def _play(game: Game, move: Field) -> Game:
    number, turn = game.next_move, game.deal.turn
    if (numbered := move["move"].whole()) != number:
        raise Wrong(f"Move {number} is missing: move {numbered} stands in its place.")
    seat, card, auto = move["seat"].whole(), move["card"].card(), move["auto"].switch()
    if game.outcome:
        raise Wrong(f"Move {number} comes after the end of the game.")
    if seat != turn:
        raise Wrong(f"Move {number} is by seat {seat}, but it was seat {turn}'s turn.")
    if card not in (hand := game.deal.hands[seat]):
        raise Wrong(f"Move {number} is {card}, but seat {seat} held {', '.join(hand)}.")
    if seat in game.left and not auto:
        raise Wrong(f"Move {number} is not marked auto, but seat {seat} had left.")
    return engine.play(game, seat, card, auto)[0]


def check_scores(record: Field, game: Game) -> None:
    results = record["results"].items()
    for field, result in zip(results, game.results, strict=False):
        claimed = Result(field["number"].whole(), field["points"].wholes(), field["winner"].whole_or_null())
        _compare(f"The result of deal {result.number}", claimed, result)
    if len(results) != len(game.results):
        scored = counted(len(game.results), "deal")
        raise Wrong(f"The record has {counted(len(results), 'result')}, but the moves finish {scored}.")

    assert game.outcome
    field = record["outcome"]
    outcome = Outcome(
        field["reason"].word(_ENDINGS), field["winner"].whole_or_null(), field["places"].wholes()
    )
    _compare("The outcome", outcome, game.outcome)


def _compare(what: str, claimed: Result | Outcome, found: Result | Outcome) -> None:
    for name, said, true in zip(found._fields, claimed, found, strict=True):
        if said != true:
            raise Wrong(f"{what} has {name} {_shown(said)}, but the moves give {_shown(true)}.")


def _shown(value: object) -> str:
    return "null" if value is None else str(list(value) if isinstance(value, tuple) else value)[:80]
