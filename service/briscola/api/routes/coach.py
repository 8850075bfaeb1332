from briscola.api import client
from briscola.api.blueprint import Blueprint, path_id
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.schemas.coach import (
    LanguageHeader,
    Puzzle,
    PuzzleAnswer,
    PuzzleSolution,
    SuitsQuery,
    wording_of,
)
from briscola.models import Json
from briscola.services.coach import puzzles

blp = Blueprint("coach", __name__, description="Have a finished game reviewed, and solve puzzles.")

PUZZLE_ID = path_id("A number from 1, or a date that has come somewhere on earth.", "2")


@blp.get("/v1/puzzles/daily")
@blp.arguments(SuitsQuery, location="query")
@blp.arguments(LanguageHeader, location="headers")
@blp.response(200, Puzzle, description="The position.")
def get_daily_puzzle(query: Json, headers: Json) -> Json:
    """Read today's puzzle

    The same for everyone until midnight UTC. Its `id` is the date. For a player's own day, ask by date.
    """
    return puzzles.read_puzzle(
        service(), _resolved(puzzles.DAILY), wording_of(query, headers), client.address()
    )


@blp.get("/v1/puzzles/<id>", parameters=PUZZLE_ID)
@blp.arguments(SuitsQuery, location="query")
@blp.arguments(LanguageHeader, location="headers")
@blp.response(200, Puzzle, description="The position.")
def get_puzzle(query: Json, headers: Json, id: str) -> Json:
    """Read a puzzle

    The end of a deal, as its player sees it. Exactly one card wins against any defence, and it can be
    found by counting the cards in `deal.played`.
    """
    return puzzles.read_puzzle(service(), _resolved(id), wording_of(query, headers), client.address())


@blp.post("/v1/puzzles/<id>/answer", parameters=PUZZLE_ID)
@blp.arguments(PuzzleAnswer)
@blp.arguments(SuitsQuery, location="query")
@blp.arguments(LanguageHeader, location="headers")
@blp.response(200, PuzzleSolution, description="The solution, whether or not you found it.")
def answer_puzzle(body: Json, query: Json, headers: Json, id: str) -> Json:
    """Answer a puzzle

    Nothing is stored, so you may answer again.
    """
    return puzzles.answer(
        service(), _resolved(id), body["card"], wording_of(query, headers), client.address()
    )


def _resolved(puzzle_id: str) -> str:
    puzzle_id = puzzles.resolve(service(), puzzle_id)
    ticket().leave()  # the rest may wait for a bot's process, and needs no database
    return puzzle_id
