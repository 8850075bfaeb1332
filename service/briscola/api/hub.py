"""Where this process's waiters sleep. Each is a greenlet, holding no thread and no database connection."""

import logging
import socket
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import gevent
from gevent.event import Event

from briscola.api import metrics
from briscola.games import limits, reading
from briscola.games.service import Service
from briscola.store.database import Unavailable
from briscola.store.listener import listen
from briscola.store.news import GAMES_CHANNEL, News

log = logging.getLogger(__name__)

Waking = Literal["news", "timeout", "stop"]

_SWEEP_BATCH = 200


class Watch:
    """Collects one topic's news from before its owner's first read, so that none falls between."""

    __slots__ = ("_concerns", "_wake", "latest", "stopped")

    def __init__(self, stopped: bool) -> None:
        self._wake = Event()
        self._concerns: Callable[[News], bool] | None = None
        self.latest: News | None = None
        self.stopped = stopped

    def tell(self, news: News) -> None:
        latest = self.latest
        if latest is None or latest.game_id != news.game_id or latest.version < news.version:
            self.latest = news
            if self._concerns and self._concerns(news):
                self._wake.set()

    def stop(self) -> None:
        self.stopped = True
        self._wake.set()

    def sleep(self, seconds: float, concerns: Callable[[News], bool], client: socket.socket | None) -> Waking:
        """ "stop" means that the client has hung up, or that the process is shutting down."""
        if not self.stopped and not (self.latest and concerns(self.latest)):
            self._wake.clear()
            self._concerns = concerns
            with self._noticing_hang_up(client):
                self._wake.wait(seconds)
            self._concerns = None
        if self.latest and concerns(self.latest):
            self.latest = None
            return "news"
        return "stop" if self.stopped else "timeout"

    @contextmanager
    def _noticing_hang_up(self, client: socket.socket | None) -> Iterator[None]:
        if client is None:
            yield
            return
        watcher = gevent.get_hub().loop.io(client.fileno(), 1)

        def readable() -> None:
            try:
                gone = not client._sock.recv(1, socket.MSG_PEEK)  # type: ignore[attr-defined]  # cannot block
            except BlockingIOError:
                return
            except OSError:
                gone = True
            watcher.stop()
            if gone:
                self.stop()

        watcher.start(readable)
        try:
            yield
        finally:
            watcher.stop()
            watcher.close()


class Hub:
    """A topic is the id of a game, or of the player or app whose inbox is meant."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._watches: dict[str, set[Watch]] = {}
        self._places: Counter[str] = Counter()
        self._sweep_now = Event()
        self._closing = False

    def start(self) -> None:
        gevent.spawn(listen, self._service.settings, {GAMES_CHANNEL: self._hear}, self._sweep_now.set)
        gevent.spawn(self._sweep_for_ever)

    def release_all(self) -> None:
        self._closing = True
        for watches in self._watches.values():
            for watch in watches:
                watch.stop()

    @contextmanager
    def watch(self, topic: str) -> Iterator[Watch]:
        watch = Watch(stopped=self._closing)
        watches = self._watches.setdefault(topic, set())
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[topic]

    def check_room(self, holder: str, whole_app: bool) -> None:
        limits.cap(self._service.settings, "waits", self._places[holder], whole_app)

    @contextmanager
    def place(self, holder: str) -> Iterator[None]:
        self._places[holder] += 1
        metrics.WAITERS.inc()
        try:
            yield
        finally:
            metrics.WAITERS.dec()
            self._places[holder] -= 1
            if not self._places[holder]:
                del self._places[holder]

    def _hear(self, message: str) -> None:
        if self._watches:
            self._spread(News.decode(message))

    def _spread(self, news: News) -> None:
        for topic in (news.game_id, news.turn_player_id, news.turn_app_id):
            for watch in self._watches.get(topic, ()):
                watch.tell(news)

    def _sweep_for_ever(self) -> None:
        """Notifications can be lost: with a replica that dies after its commit, or while the listener is away."""
        while True:
            self._sweep_now.wait(self._service.settings.sweep_seconds)
            self._sweep_now.clear()
            topics = list(self._watches)
            try:
                for start in range(0, len(topics), _SWEEP_BATCH):
                    for news in reading.catch_up(self._service, topics[start : start + _SWEEP_BATCH]):
                        self._spread(news)
            except Unavailable:
                pass  # the listener reports the outage, and asks for a sweep when it is over
            except Exception:
                log.exception("the sweep failed")
