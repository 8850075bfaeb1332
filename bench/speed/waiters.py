"""Ten thousand held requests: what they cost, and how soon a move on another replica wakes one."""

from collections import defaultdict
from collections.abc import Sequence

from bench.speed import crowds, games, meter
from bench.speed.crowds import Crowd, LongPolls
from bench.speed.load import Load, run_flat_out
from bench.speed.report import Report, delays, spread, table
from bench.speed.stage import Stage
from bench.speed.wire import Wire
from support.servers import BRISCOLA, program_in, sql
from support.watching import log_lines

OURS = "this service"
WAITERS = 10_000
SECONDS = 10
_ROUNDS = 3
_WAKINGS_A_SECOND = 50

Figures = dict[str, float]


def run(stage: Stage) -> Report:
    return compare(stage, LongPolls)


def compare(stage: Stage, kind: type[Crowd]) -> Report:
    programs = {OURS: BRISCOLA} | ({stage.against.name: program_in(stage.against)} if stage.against else {})
    rounds: dict[str, list[Figures]] = defaultdict(list)
    for name in stage.in_turns(list(programs), _ROUNDS):
        rounds[name].append(_round(stage, kind, programs[name]))
    rows = [
        [figure, *(spread([each[figure] for each in rounds[name]]) for name in programs)]
        for figure in rounds[OURS][0]
    ]
    title = f"{stage.sized(WAITERS):,} {kind.name}, woken by moves on another replica"
    return Report([table(title, ["", *programs], rows)], rounds)


def _round(stage: Stage, kind: type[Crowd], program: Sequence[str]) -> Figures:
    count, seconds = stage.sized(WAITERS), stage.seconds(SECONDS)
    with (
        stage.serve(program=program) as server,
        stage.serve(server.database_url, "--no-worker", workers=1, program=program) as replica,
    ):
        for each in (server, replica):  # a warm-up
            run_flat_out(each.port, games.open_games(each.port, stage.sized(24)))
        peak = stage.peak_of(server)
        phases = {  # moves a second that wake a waiter, and others
            "otherwise idle": (_WAKINGS_A_SECOND, 0),
            "at half of the peak": (_WAKINGS_A_SECOND, round(peak / 2)),
            "at twice the peak": (_WAKINGS_A_SECOND, round(peak * 2)),
        }
        wakings = round(1.5 * seconds * _WAKINGS_A_SECOND * len(phases)) + 200
        tables = crowds.tables_for(server, count + wakings)
        kind.furnish(server, 2 * len(tables))
        others = games.open_games(server.port, games.games_for(peak * 2.5 * seconds))

        found = {"peak, moves a second": peak, "server MB, before": meter.megabytes(server.processes())}
        with Wire() as wire:
            crowd = kind(wire, server.port, tables)
            crowd.gather(count, peak / kind.moves_to_join)
            idle = meter.measure(
                server.processes, stage.database_processes, lambda: wire.run_for(seconds) or 1
            )
            found |= {
                "server MB, with the waiters": meter.megabytes(server.processes()),
                "CPU with no moves, % of a core": idle.cpu_us * idle.per_second / 1e4,
                "of which PostgreSQL's": idle.database_us * idle.per_second / 1e4,
            }
            for name, rates in phases.items():
                loads = Load(wire, replica.port, tables), Load(wire, server.port, others)
                figures = _phase(server.database_url, wire, crowd, loads, rates, seconds)
                found |= {f"{name}: {figure}": value for figure, value in figures.items()}
        games.check_stored(server.port, others)
        if errors := log_lines(server, level="error"):  # a sweep that fails costs little
            raise RuntimeError(f"the server logged {errors[0]}")
    return found


def _phase(
    database_url: str, wire: Wire, crowd: Crowd, loads: Sequence[Load], rates: Sequence[int], seconds: float
) -> Figures:
    earlier, refused_before = set(crowd.woken), crowd.refused
    for load, rate in zip(loads, rates, strict=True):
        if rate:
            load.at_rate(rate)
    wire.run_for(seconds)
    for load in loads:
        load.stop()
    for load in loads:
        load.finish()
    wire.run_until(lambda: len(crowd.woken) >= len(earlier) + len(loads[0].latencies))
    # The database's clock when the move read its game, which is before the commit.
    moved = sql(
        database_url,
        "SELECT id, updated_at FROM games WHERE id = ANY(%s)",
        list(crowd.woken.keys() - earlier),
    )
    waited = delays([crowd.woken[game_id] - at.timestamp() for game_id, at in moved])
    return {
        "waking, median ms": waited["median_ms"],
        "waking, 99th ms": waited["p99_ms"],
        "waits refused": crowd.refused - refused_before,
        "moves refused": sum(len(load.refusals) for load in loads),
    }
