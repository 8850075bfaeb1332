"""Background work. Every item is claimed in PostgreSQL under a lease, so any number of workers can run, or die."""

import gevent

from briscola.games.service import Service
from briscola.store.listener import listen
from briscola.store.news import BOTS_CHANNEL, DELIVERIES_CHANNEL
from briscola.worker import chores
from briscola.worker.deliveries import Courier
from briscola.worker.loop import Loop


def start(service: Service) -> None:
    bots = Loop("bots", lambda: chores.play_a_bot_turn(service), pause=1.0, copies=service.settings.thinkers)
    courier = Courier(service)
    loops = (
        bots,
        courier.loop,
        Loop("deadlines", lambda: chores.attend_to_clocks(service), pause=0.2),
        Loop("pruning", lambda: chores.prune(service), pause=10.0),
    )

    def wake_all() -> None:
        for loop in loops:
            loop.wake()

    handlers = {BOTS_CHANNEL: lambda _: bots.wake(), DELIVERIES_CHANNEL: lambda _: courier.loop.wake()}
    gevent.spawn(listen, service.settings, handlers, wake_all)
    for loop in loops:
        loop.start()
