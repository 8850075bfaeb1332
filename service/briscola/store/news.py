"""What waiters are told when a game changes: enough to know whether it concerns them."""

from collections.abc import Collection
from typing import NamedTuple

from briscola.store.database import Session
from briscola.store.query import Query

GAMES_CHANNEL = "briscola_games"
BOTS_CHANNEL = "briscola_bots"
DELIVERIES_CHANNEL = "briscola_deliveries"


class News(NamedTuple):
    game_id: str
    version: int
    status: str
    turn_player_id: str
    turn_app_id: str

    def encode(self) -> str:
        return f"{self.game_id} {self.version} {self.status} {self.turn_player_id} {self.turn_app_id}"

    @classmethod
    def decode(cls, message: str) -> "News":
        game_id, version, status, player_id, app_id = message.split(" ")[:5]
        return cls(game_id, int(version), status, player_id, app_id)


_CURRENT = Query("""
    SELECT id, version, status, coalesce(turn_player_id, ''), coalesce(turn_app_id, '')
    FROM games WHERE id = ANY(
        CAST(:game_ids AS text[]) || ARRAY(
            SELECT (SELECT g.id FROM seats s JOIN games g ON g.id = s.game_id
                    WHERE s.player_id = owner AND s.status = 'playing' AND g.turn_player_id = owner LIMIT 1)
            FROM unnest(CAST(:player_ids AS text[])) AS owner
        ) || ARRAY(
            SELECT (SELECT id FROM games WHERE turn_app_id = owner LIMIT 1)
            FROM unnest(CAST(:app_ids AS text[])) AS owner
        ))
""")


def current(session: Session, topics: Collection[str]) -> list[News]:
    """The state of the games among `topics`, and of one game that awaits each player or app among them."""
    rows = session.all(
        _CURRENT,
        game_ids=[topic for topic in topics if topic.startswith("g_")],
        player_ids=[topic for topic in topics if topic.startswith("p_")],
        app_ids=[topic for topic in topics if topic.startswith("a_")],
    )
    return [News(*row) for row in rows]
