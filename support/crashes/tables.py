"""One table after another, of every kind."""

from support.client import ok
from support.crashes.history import Json
from support.crashes.playing import SHORT_TURN, Host

KINDS = ("friends", "hurried", "bots", "expert", "public", "hurried", "cancelled")


class TableHost(Host):
    def host(self, count: int) -> None:
        kind = self.rng.choice(KINDS) if count else KINDS[self.number % len(KINDS)]
        self.play_and_maybe_again(self._open(kind))

    def _open(self, kind: str) -> Json:
        rng, rules = self.rng, self.some_rules()
        seats = rules["seats"]
        bots = {"bots": rng.choices(("random", "casual"), k=rng.randint(1, seats - 1)), "expert": ["expert"]}
        people = self.some_people(seats - len(bots.get(kind, ())))
        if kind == "hurried":
            rules |= {
                "turn_seconds": SHORT_TURN,
                "on_timeout": rng.choice(("autoplay", "autoplay", "forfeit")),
            }
        if kind == "public" or (kind == "hurried" and rng.random() < 0.5):
            rules["visibility"] = "public"
        body = rules | {"bots": bots.get(kind, [])}
        game = table = ok(people[0].post("/v1/games", body, headers=self.new_key()))
        if kind == "cancelled":
            return people[0].leave(game)
        for person in people[1:]:
            game = person.join(table, entropy=rng.randbytes(4).hex())
        return game
