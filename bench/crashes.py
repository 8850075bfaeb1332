"""python -m bench.crashes [--faults 1000] [--seed 1] [--plant ...]. Exits with 1 on a violation or a traceback."""

import re
import sys
import time
from collections import Counter

import click

from support.crashes import nemesis
from support.crashes.checks import CHECKS, violations
from support.crashes.cluster import EARLY_ANSWERS, running_cluster
from support.crashes.evidence import Evidence
from support.crashes.faults import FAULTS
from support.crashes.run import run
from support.servers import BRISCOLA, sql, temporary_postgres

_TRACEBACK = re.compile(r'^.*"frames".*$|^.*Traceback.*(?:\n(?!\{).*)*', re.MULTILINE)


def _work_done(evidence: Evidence) -> dict[str, int]:
    stories, history = evidence.stories.values(), evidence.history
    notices = {post.id for post in history.posts}
    endings = Counter(
        story.view["outcome"]["reason"] if story.record else story.view["status"] for story in stories
    )
    return {
        "games": len(stories),
        **{f"  {ending}": count for ending, count in endings.most_common()},
        "rated games": len(evidence.rated),
        "rematches": sum(story.view["rematch"] is not None for story in stories),
        "events": sum(len(story.events) for story in stories),
        "acknowledged moves": len({move[:2] for move in history.acknowledged}),
        "  known only from a repeat's 200": len(
            {move[:2] for move in history.acknowledged}
            - {move[:2] for move in history.acknowledged if move.created}
        ),
        "deadlines fired": sum(turn.timed_out for story in stories for turn in story.turns()),
        **_searches(evidence),
        **_tournaments(evidence),
        **_pauses(evidence),
        "webhooks": len(notices),
        "  sent again, with the same id": len(history.posts) - len(notices),
        **{f"retries after: {cause}": count for cause, count in history.retries.most_common()},
    }


def _searches(evidence: Evidence) -> dict[str, int]:
    searches = evidence.history.searches
    return {
        "searches": len(searches),
        "  repeated": sum(len(it.ids) > 1 for it in searches),
        "  left": sum(it.left for it in searches),
        "  dealt": sum(not it.left for it in searches),
    }


def _tournaments(evidence: Evidence) -> dict[str, int]:
    cups = evidence.cups.values()
    kinds = Counter("duplicate " * it.view["duplicate"] + it.view["system"] for it in cups)
    return {
        "tournaments": len(cups),
        **{f"  {kind}": count for kind, count in kinds.most_common()},
        "  their entries": sum(len(it.standings) for it in cups),
        "  their rounds": sum(len(it.rounds) for it in cups),
        "  their games": sum(bool(it.stored.setup.tournament_id) for it in evidence.stories.values()),
    }


def _pauses(evidence: Evidence) -> dict[str, int]:
    history = evidence.history
    paused = {it.player_id for it in history.pauses}
    return {
        "pauses": len(history.pauses),
        **{f"  {kind}": count for kind, count in Counter(it.kind for it in history.pauses).most_common()},
        "  timeouts of those turns": sum(
            turn.timed_out and story.stored.seats[turn.seat].player_id in paused
            for story in evidence.stories.values()
            for turn in story.turns()
        ),
    }


def _show(title: str, counts: dict[str, int]) -> None:
    print(f"\n{title}", *(f"  {name:42}{count:9,}" for name, count in counts.items()), sep="\n")


@click.command()
@click.option("--faults", default=1000, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--plant",
    type=click.Choice(["early-answers", "async-commit"]),
    help="Break the service on purpose, to see the checker fail.",
)
def main(faults: int, seed: int, plant: str | None) -> None:
    """Play games while replicas, the worker, PostgreSQL and the network fail; then check the history."""
    started = time.monotonic()
    with (
        temporary_postgres() as postgres,
        running_cluster(postgres, EARLY_ANSWERS if plant == "early-answers" else BRISCOLA) as cluster,
        click.progressbar(length=faults, label="Faults", file=sys.stderr) as progress,
    ):
        if plant == "async-commit":
            sql(cluster.database_url, "ALTER SYSTEM SET synchronous_commit = off")
            sql(cluster.database_url, "SELECT pg_reload_conf()")
        hits, evidence = run(cluster, nemesis.choose(faults, seed), seed, lambda: progress.update(1))
        tracebacks = [it for node in cluster.nodes for it in _TRACEBACK.findall(node.server.log())]
    found = violations(evidence)
    title = f"{hits.total():,} faults in {time.monotonic() - started:.0f} s, with seed {seed}"
    _show(title, {fault.name: hits[fault.name] for fault in FAULTS})
    _show("Work done", _work_done(evidence) | {"tracebacks in the service's logs": len(tracebacks)})
    _show("Violations", {check.__name__: len(found.get(check.__name__, ())) for check in CHECKS})
    for name, sentences in (found | ({"tracebacks": tracebacks} if tracebacks else {})).items():
        print(f"\n{name}", *sentences[:5], sep="\n  ")
    sys.exit(bool(found or tracebacks))


if __name__ == "__main__":
    main()
