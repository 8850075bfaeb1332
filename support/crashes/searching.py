"""Tables filled by matchmaking, with searches that are repeated, left, and left just as they are matched."""

from functools import partial

from support.client import ok, refused
from support.crashes.clients import Persistent
from support.crashes.history import Json, Search
from support.crashes.playing import Host
from support.tools import at_once

# Each host's own length of turn keeps its searchers from other tables, and tells the checker which are matched.
MATCHED_TURNS = range(86400, 86500)


class SearchHost(Host):
    def host(self, count: int) -> None:
        rules = self.some_rules() | {"turn_seconds": MATCHED_TURNS[self.number]}
        first, *others, last = self.some_people(rules["seats"])
        if count % 2 == 0:
            self._leave(first, self._search(first, rules))
        search = self._search(first, rules)
        for person in others:
            self._search(person, rules)
        self._ask(first, rules, search, self.new_key())  # while a search is open, a new key finds it too
        if count % 3 == 2:
            at_once(partial(self._leave, first, search), partial(self._search, last, rules))
            if search.left:
                search = self._search(first, rules)
        else:
            self._search(last, rules)
        game = first.game({"id": search.ids[0]})
        while game["status"] == "waiting":
            game = first.game(game, wait=2, after=game["version"])
        if count % 4 and not self.closing.is_set():  # most end early, to make room for more searches
            game = self.play(game, until_move=2 * rules["seats"] + 1)
            for person in (*others, last):
                person.leave(game)
        self.play_and_maybe_again(first.game(game))

    def _search(self, person: Persistent, rules: Json) -> Search:
        search, key = Search(person.id), self.new_key()
        taps = 2 if self.rng.random() < 0.3 else 1
        at_once(*[partial(self._ask, person, rules, search, key)] * taps)
        self.history.searches.append(search)
        return search

    def _ask(self, person: Persistent, rules: Json, search: Search, key: dict[str, str]) -> None:
        search.ids.append(ok(person.post("/v1/matchmaking", rules, headers=key))["id"])

    def _leave(self, person: Persistent, search: Search) -> None:
        reply = person.post(f"/v1/games/{search.ids[0]}/leave", {"only_if_waiting": True})
        search.left = reply.is_success
        if not search.left:
            refused(reply, "already_started")
