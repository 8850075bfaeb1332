"""How far a run got: a fuzzer that is only ever refused finds nothing."""

from collections import Counter

from support.fuzz.scenarios import SUBJECTS
from support.fuzz.sending import Sent
from support.servers import sql

OUTCOMES = ("whole, 2xx", "whole, other", "spoiled, 2xx", "spoiled, other")

_SEARCHES = "searches JOIN games ON games.id = game_id"
_STORED = {
    "searches dealt": f"{_SEARCHES} WHERE state IS NOT NULL",
    "searches left": f"{_SEARCHES} WHERE state IS NULL AND status = 'cancelled'",
    "tournaments started": "tournaments WHERE round > 0",
    "tournaments finished": "tournaments WHERE status = 'finished'",
    "tournament games ended": "pairings WHERE result IS NOT NULL",
    "players with quiet hours": "players WHERE pauses -> 'quiet_hours' IS NOT NULL",
    "players with holidays": "players WHERE pauses -> 'holidays' IS NOT NULL",
    "clocks that allow for a pause": "games WHERE turn_pauses IS NOT NULL",
}


def by_subject(counts: Counter[Sent]) -> dict[str, Counter[str]]:
    """The scenarios' requests, by their outcome."""
    found = {subject: Counter[str]() for subject in SUBJECTS}
    for sent, count in counts.items():
        if sent.subject:
            found[sent.subject][OUTCOMES[2 * sent.spoiled + (sent.status // 100 != 2)]] += count
    return found


def stored(database_url: str) -> Counter[str]:
    return Counter(
        {name: sql(database_url, f"SELECT count(*) FROM {it}")[0][0] for name, it in _STORED.items()}
    )
