"""What every use case needs."""

from briscola.config import Settings
from briscola.games.thinkers import Thinkers
from briscola.store.database import Database


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.db = Database(settings)
        self.thinkers = Thinkers(settings.thinkers)

    def close(self) -> None:
        self.thinkers.close()
        self.db.close()
