"""`?wait=`: holding a reply until there is something to say."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from flask import request

from briscola import telemetry
from briscola.api import client, durability, extension
from briscola.api.auth import optional_credential
from briscola.api.extension import service
from briscola.api.load_shedding import ticket
from briscola.api.subscription import Subscription
from briscola.db.wakeups import Wakeup
from briscola.errors import DatabaseUnavailable, Refusal
from briscola.models import OVER, Caller, Credential, Json
from briscola.services import identity
from briscola.services.reading import games
from briscola.services.topics import Reading

T = TypeVar("T")


class LongPoll(ExitStack):
    """Enter it before the first read, so that a change just after that read is not missed."""

    def __init__(self, topic: str, seconds: float | None) -> None:
        super().__init__()
        self._topic, self._until = topic, time.monotonic() + (seconds or 0)
        self._subscription: Subscription | None = None
        if seconds:
            telemetry.note(wait=True)
            self._subscribe(topic)

    def until_turn(self, first: Reading[Json], moved: bool = False) -> Json:
        """The game, once it is the caller's turn or over. If they have `moved`, no limit or error may hide that."""
        if self._subscription is None:
            return first.body
        durability.confirm()  # a failure here must not be passed over below

        def matters(latest: Reading[Json], wakeup: Wakeup) -> bool:
            news = wakeup.payload
            return (
                not news
                or "search" in latest.body
                or news["status"] in OVER
                or news["turn"] == first.caller.player_id
            )

        try:
            return self.until(
                first,
                partial(games.read_game, service(), credential_for_later(), first.body["id"]),
                lambda it: it.over or bool(it.body["you"] and it.body["you"]["your_turn"]),
                matters,
            )
        except (Refusal, DatabaseUnavailable):
            if moved:
                return first.body
            raise

    def until_version(
        self,
        read: Callable[[Credential | None], Reading[T]],
        after: int,
        is_news: Callable[[T], bool] = lambda _: False,
    ) -> T:
        """Or until the reply changes with no event, as for a rename. A search's changes with every read.

        `is_news` finds such a change that was made before this wait began.
        """
        first = read(optional_credential())
        if 0 < first.version == after and is_news(first.body):
            return first.body

        def ready(latest: Reading[T]) -> bool:
            return latest.version > after or (
                0 < latest.version == first.version and latest.body != first.body
            )

        return self.until(first, partial(read, credential_for_later()), ready)

    def until_callers(
        self, read: Callable[[Caller], Reading[T]], caller: Caller, ready: Callable[[T], bool]
    ) -> T:
        """For what belongs to the caller and to no one game. They are identified again after each sleep."""
        credential = credential_for_later()
        assert credential
        return self.until(
            read(caller), lambda: read(identity.caller_of(service(), credential)), lambda it: ready(it.body)
        )

    def until(
        self,
        latest: Reading[T],
        read: Callable[[], Reading[T]],
        ready: Callable[[Reading[T]], bool],
        matters: Callable[[Reading[T], Wakeup], bool] = lambda _latest, _wakeup: True,
    ) -> T:
        """Read again after each change that `matters`, until `ready` or the time is up."""
        subscription = self._subscription
        if subscription is None or ready(latest):
            return latest.body
        durability.confirm()

        def wakes(wakeup: Wakeup) -> bool:
            return latest.is_outdated_by(wakeup) and matters(latest, wakeup)

        socket = request.environ.get("gunicorn.socket")
        with extension.of().subscriptions.counted(holder_of(latest.caller)):
            while (
                not ready(latest)
                and not subscription.stopped
                and (left := self._until - time.monotonic()) > 0
            ):
                if latest.watch.topic != self._topic:  # the id was a search's, and stands for its game
                    subscription = self._subscribe(latest.watch.topic)
                else:
                    give_up_place()
                    nap = min(left, latest.read_again_in or left)
                    waking = subscription.sleep(nap, latest.watch, wakes, socket)
                    changed = any(map(latest.is_outdated_by, tuple(subscription.heard.values())))
                    if not changed and (waking == "stopped" or (waking == "timeout" and nap == left)):
                        break  # a read would give the same, and thousands may be leaving at once
                    ticket().enter()
                latest = read()
        return latest.body

    def _subscribe(self, topic: str) -> Subscription:
        subscription = self.enter_context(
            extension.of().subscriptions.subscribe(topic, optional_credential())
        )
        self._topic, self._subscription = topic, subscription
        return subscription


def credential_for_later() -> Credential | None:
    """An app's user who is erased while a request of theirs is held must not be made again by it."""
    credential = optional_credential()
    return credential and credential._replace(may_create=False)


def give_up_place() -> None:
    """For a request that is about to wait. It comes back as its account, though it may have queued by address."""
    own, caller = ticket(), identity.identified.get()
    if (account := caller.owner_id) and account != own.caller:
        extension.of().callers.learn(request.environ, account, 200)
    own.leave_to_wait(account or own.caller)


def holder_of(caller: Caller) -> str:
    """Whose cap on waits this one counts against. Refuses if that is reached."""
    holder = caller.owner_id or client.address()
    extension.of().subscriptions.check_room(holder, whole_app=holder == caller.app_id)
    return holder
