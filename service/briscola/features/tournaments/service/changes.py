"""The changes that a request and the worker both make. The caller holds the tournament's lock."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from briscola.db.engine import Connection, database_time
from briscola.db.queries import activity
from briscola.db.wakeups import Wakeup, player_topic, publish, wake_workers
from briscola.features.tournaments import facts
from briscola.features.tournaments.models import Pairing, Tournament, Withdrawal
from briscola.features.tournaments.queries import entries, pairings, tournaments
from briscola.features.tournaments.rules import pairing, standings
from briscola.features.tournaments.service import round_games
from briscola.models import OVER, CancelReason, Json
from briscola.services.context import Service
from briscola.services.games import view_changes
from briscola.services.notices import show_new_name
from briscola.services.ratings import skill

FEWEST_PLAYERS = 2
WARNING = timedelta(hours=1)  # before `starts_at`
# Every change would be a read for each entrant who waits on their activity. In a larger one, the sweep finds them.
_MOST_WOKEN = 64
_GAMES_NAMED_AT_A_TIME = 100


def topic(tournament_id: str) -> str:
    return f"tournament:{tournament_id}"


def save(connection: Connection, tournament: Tournament, **changes: Any) -> Tournament:
    """Give it a new version, for its players' activity and for those who wait on it."""
    saved = tournaments.save(connection, tournament.id, **changes)
    publish(connection, Wakeup(topic(saved.id), payload={"version": saved.version}))
    organiser_ids = [saved.organiser_id] if saved.organiser_id != saved.app_id else []
    if saved.status in OVER:
        entries.close(connection, saved.id)
        activity.record_closed(connection, saved.id, organiser_ids + entries.player_ids(connection, saved.id))
    player_ids = entries.player_ids(connection, saved.id) if saved.players <= _MOST_WOKEN else []
    publish(connection, *(Wakeup(player_topic(it)) for it in organiser_ids + player_ids))
    return saved


def rename(connection: Connection, tournament: Tournament, name: str) -> Tournament:
    """Its games and its notices show the name too."""
    tournament = name_games(connection, save(connection, tournament, name=name))
    show_new_name(connection, tournament.id)
    return tournament


def name_games(connection: Connection, tournament: Tournament) -> Tournament:
    """A few of them. The worker goes on with any that are left."""
    game_ids = pairings.copy_name(connection, tournament.id, tournament.name, _GAMES_NAMED_AT_A_TIME)
    view_changes.touch(connection, game_ids)
    is_done = len(game_ids) < _GAMES_NAMED_AT_A_TIME
    tournaments.annotate(connection, tournament.id, games_named=is_done)
    if not is_done:
        wake(connection, tournament.id)
    return tournament._replace(games_named=is_done)


def tell_of_round(service: Service, connection: Connection, tournament: Tournament) -> None:
    """Once no table of it is still to be dealt."""
    byes = {
        it.player_ids[0] or "": it
        for it in pairings.load(connection, tournament.id, tournament.round)
        if it.is_bye
    }
    withdrawn = entries.withdrawals(connection, tournament.id, byes)
    started = facts.RoundStarted(tuple(it for player_id, it in byes.items() if player_id not in withdrawn))
    service.raise_facts(connection, tournament, started)


def wake(connection: Connection, tournament_id: str) -> None:
    tournaments.wake(connection, tournament_id)
    wake_workers(connection, tournaments.CHANNEL)


def start(service: Service, connection: Connection, tournament: Tournament) -> Tournament:
    """Seed the players by rating. The worker then pairs the first round."""
    entered = [it for it in entries.load(connection, tournament.id) if not it.withdrawn]
    ratings = entries.ratings_of(connection, [it.player_id for it in entered])
    entered.sort(key=lambda it: (-ratings.get(it.player_id, skill.NEWCOMER.rating), it.player_id))
    entries.save(connection, tournament.id, (it._replace(seed=seed) for seed, it in enumerate(entered, 1)))
    rounds = tournament.rounds or pairing.rounds_needed(tournament.plan, len(entered))
    wake(connection, tournament.id)
    tournament = save(
        connection, tournament, status="playing", rounds=rounds, starts_at=database_time(connection)
    )
    return service.raise_facts(connection, tournament, facts.TournamentStarted())


def cancel(
    service: Service, connection: Connection, tournament: Tournament, by: str | None = None
) -> Tournament:
    """The worker then lets go of the games that are in play."""
    wake(connection, tournament.id)
    tournament = settle(service, connection, tournament, status="cancelled")
    return service.raise_facts(connection, tournament, facts.TournamentCancelled(by))


def withdraw(
    service: Service,
    connection: Connection,
    tournament: Tournament,
    player_ids: Collection[str],
    why: Withdrawal,
) -> Tournament:
    """They keep their score, and any game that they are in. Before the start they leave the standings."""
    found = (entries.of_player(connection, it, [tournament.id])[tournament.id].entry for it in player_ids)
    going = [it._replace(withdrawn=why) for it in found if it.withdrawn not in (why, "removed")]
    if not going:
        return tournament
    players = tournament.players
    if tournament.status == "waiting":
        players -= sum(it.rank is not None for it in going)
        going = [it._replace(rank=None) for it in going]
        activity.record_closed(connection, tournament.id, [it.player_id for it in going])
    entries.save(connection, tournament.id, going)
    publish(connection, *(Wakeup(player_topic(it.player_id)) for it in going))
    out = facts.PlayersOut(tuple(it.player_id for it in going), why)
    if tournament.status == "waiting":
        return service.raise_facts(connection, save(connection, tournament, players=players), out)
    wake(connection, tournament.id)
    has_released = _release_deserted(service, connection, tournament, out.player_ids)
    if why == "left" and tournament.plan.system == "swiss" and not has_released:
        tournament = save(connection, tournament)  # no rank changes, and it can be done again and again
    else:
        tournament = settle(service, connection, tournament)
    return service.raise_facts(connection, tournament, out)


def _release_deserted(
    service: Service, connection: Connection, tournament: Tournament, gone_ids: Collection[str]
) -> bool:
    """The round does not wait for a game in which nobody is still entered."""
    has_released = False
    for it in pairings.load(connection, tournament.id, tournament.round):
        if it.dealt_at and not it.is_over and not set(gone_ids).isdisjoint(it.player_ids):
            whys = entries.withdrawals(connection, tournament.id, list(it.people.values()))
            if len(whys) == len(it.people):
                reason: CancelReason = "organiser" if "removed" in whys.values() else "withdrawn"
                has_released |= round_games.release(service, connection, it.game_id, reason)
    return has_released


def settle(
    service: Service, connection: Connection, tournament: Tournament, ruled_round: int = 0, **changes: Any
) -> Tournament:
    """`save`, with the standings and the figures of the latest round brought up to date.

    Only that round and `ruled_round` are scored again, and only the rows that change are written.
    """
    after, plan = tournament._replace(**changes), tournament.plan
    stored, entered = pairings.load(connection, tournament.id), entries.load(connection, tournament.id)
    stale = {it for it in stored if it.round in (after.round, ruled_round) or plan.system == "round_robin"}
    scored = {it.game_id: it for it in standings.scored(plan, stale, entered)}
    rescored = tuple(it for it in scored.values() if it not in stale)
    pairings.save_scores(connection, rescored)
    moved = set(standings.ranked(plan, entered, [scored.get(it.game_id, it) for it in stored])) - set(entered)
    entries.save(connection, tournament.id, moved)

    current = [it for it in stored if it.round == after.round and after.status == "playing"]
    tournament = save(connection, tournament, **figures_of(current), **changes)
    if rescored:
        service.raise_facts(connection, tournament, facts.TablesScored(rescored))
    were_out = {it.player_id for it in entered if it.knocked_out}
    if back := sorted(it.player_id for it in moved if it.player_id in were_out and not it.knocked_out):
        service.raise_facts(connection, tournament, facts.PlayersBackIn(tuple(back)))
    out = sorted(it.player_id for it in moved if it.knocked_out and it.player_id not in were_out)
    if out and tournament.status == "playing":
        service.raise_facts(connection, tournament, facts.PlayersOut(tuple(out), "knocked_out"))
    return tournament


def figures_of(current: Sequence[Pairing]) -> Json:
    """What the tournament's row says of its latest round."""
    in_play = [it for it in current if not it.is_over]
    return {
        "progress": sum(
            1 + it.is_over for it in current
        ),  # it grows with each table, and with each that ends
        "tables_in_play": len(in_play),
        "round_ends_at": max((it.ends_at for it in in_play if it.ends_at), default=None),
    }
