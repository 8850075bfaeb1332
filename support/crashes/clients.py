"""A client as the docs ask for: it sends the same request again, to any replica, until it has an answer."""

import random
import threading
import time
from collections.abc import Sequence
from typing import Any

import httpx

from support.client import Client
from support.crashes.history import Acknowledged, History, Json

_TIMEOUT = 4.0  # shorter than the longest freeze, so that a request can arrive after its own repeat
_RETRY_PAUSE = 0.1  # far keener than Retry-After, to keep requests in flight during faults


class Abandoned(Exception):
    """The run is over, and this client is still not done."""


class Persistent(Client):
    def __init__(
        self, known: Client, urls: Sequence[str], history: History, abandon: threading.Event
    ) -> None:
        super().__init__(urls[0], known.token, known.app_user, known.id)
        self._urls, self._history, self._abandon = urls, history, abandon

    def request(self, method: str, path: str, json: Any = None, **options: Any) -> httpx.Response:
        timeout = _TIMEOUT + (options.get("params") or {}).get("wait", 0)
        while not self._abandon.is_set():
            once = Client(random.choice(self._urls), self.token, self.app_user)
            try:
                reply = once.request(method, path, json, timeout=timeout, **options)
            except httpx.TransportError as error:
                cause = "timeout" if isinstance(error, httpx.TimeoutException) else "broken connection"
            else:
                if reply.status_code != 503:
                    body = reply.json() if reply.content else {}
                    if "system" in body:
                        self._history.saw_tournament(body)
                    elif "version" in (game := body.get("game", body)):
                        self._history.saw(game)
                    return reply
                cause = "503"
            self._history.retries[cause] += 1
            time.sleep(_RETRY_PAUSE)
        raise Abandoned

    def newcomer(self, name: str) -> "Persistent":
        """A new player, whose games are checked like everyone's."""
        shared = (self._urls, self._history, self._abandon)
        person = Persistent(Persistent(Client(self.url), *shared).sign_up(name), *shared)
        self._history.people[person.id] = person
        return person

    def lay(self, game: Json, card: str) -> httpx.Response:
        """Play from the view `game`, and write down what came of it."""
        self._history.sent.add((game["id"], game["next_move"], card))
        reply = self.move(game, card)
        if reply.is_success:
            self._history.acknowledged.append(
                Acknowledged(
                    game["id"], game["next_move"], game["you"]["seat"], card, reply.status_code == 201
                )
            )
        return reply
