"""Moves arriving at several times the peak rate, from clients that do not slow down."""

from collections.abc import Sequence
from statistics import median
from time import monotonic

from bench.speed import clones, games, meter
from bench.speed.load import Load
from bench.speed.report import Report, delays, ratio, table
from bench.speed.stage import Stage
from bench.speed.wire import Wire
from support.servers import BRISCOLA, Server, program_in

TIMES_PEAK = (3, 15)
SECONDS = 8
_ROUNDS = 3
_CLIENTS = 8000  # the most requests that can be unanswered at once


def run(stage: Stage) -> Report:
    programs = {"this service": BRISCOLA} | (
        {stage.against.name: program_in(stage.against)} if stage.against else {}
    )
    reports = {
        f"{name}, {times} times": _run(stage, times, name, it)
        for times in TIMES_PEAK
        for name, it in programs.items()
    }
    return Report(
        [it.tables[0] for it in reports.values()], {name: it.figures for name, it in reports.items()}
    )


def _run(stage: Stage, times: int, name: str, program: Sequence[str]) -> Report:
    seconds, clients = stage.seconds(SECONDS), stage.sized(_CLIENTS)
    with stage.serve(program=program) as server:
        spare = games.games_for(stage.warm_up(server) * seconds * 3 * _ROUNDS)
        batch = clones.fresh_games(server, clients + spare)
        calm = meter.megabytes(server.processes())
        rounds = [_round(server, batch, clients, seconds, times) for _ in stage.in_turns([server], _ROUNDS)]
        games.check_stored(server.port, batch)

    def middle(key: str) -> float:
        return median(each[key] for each in rounds)

    rows = [
        ["peak just before, moves a second", middle("peak")],
        ["arrivals a second", middle("peak") * times],
        ["moves a second that got through", middle("goodput")],
        ["as a share of the peak", ratio((r["goodput"] for r in rounds), (r["peak"] for r in rounds))],
        ["their median ms", middle("move_median_ms")],
        ["their 99th ms", middle("move_p99_ms")],
        ["median ms to a 503", middle("refusal_median_ms")],
        ["99th ms to a 503", middle("refusal_p99_ms")],
        ["connections dropped", sum(r["broken"] for r in rounds)],
        ["server MB before", calm],
        ["most server MB, by round", ", ".join(f"{r['most_mb']:.0f}" for r in rounds)],
    ]
    title = f"{seconds:g} s at {times} times the peak, {name}"
    return Report([table(title, ["", "median round"], rows)], {"calm_mb": calm, "rounds": rounds})


def _round(
    server: Server, batch: list[games.Game], clients: int, seconds: float, times: int
) -> dict[str, float]:
    with Wire() as wire:
        load = Load(wire, server.port, batch)
        load.flat_out()
        peak = _goodput(load, seconds)
        load = Load(wire, server.port, batch)
        load.at_rate(peak * times, clients)
        goodput = _goodput(load, seconds)
        # Python's allocator keeps what it has used, and the flood's connections are still open.
        most_mb = meter.megabytes(server.processes())
    return {
        "peak": peak,
        "goodput": goodput,
        **{f"move_{key}": value for key, value in delays(load.latencies).items()},
        **{f"refusal_{key}": value for key, value in delays(load.refusals).items()},
        "broken": load.broken,
        "most_mb": most_mb,
    }


def _goodput(load: Load, seconds: float) -> float:
    """Only what is acknowledged while the load lasts is counted."""
    started = monotonic()
    load.wire.run_for(seconds)
    rate = len(load.latencies) / (monotonic() - started)
    load.stop()
    load.finish()
    return rate
