"""A move's latency at fixed rates of arrival, beside the floor's at the same rates."""

from collections import defaultdict

from bench.speed import contenders, games, plot
from bench.speed.contenders import Ours
from bench.speed.load import run_at_rate, run_flat_out
from bench.speed.report import Report, delays, table
from bench.speed.stage import Stage

SHARES_OF_PEAK = (0.1, 0.3, 0.5, 0.7, 0.9)
SECONDS = 4


def run(stage: Stage) -> Report:
    seconds = stage.seconds(SECONDS)
    curves: dict[str, dict[int, dict[str, float]]] = defaultdict(dict)
    with stage.serve() as server, contenders.floor(stage, autocommit=False) as floor:
        peak, ours = stage.warm_up(server), Ours(server)
        floor.deal(stage.sized(32))
        run_flat_out(floor.port, floor.games)
        for share in SHARES_OF_PEAK:
            rate = round(peak * share)
            for contender in (ours, floor):
                contender.deal(games.games_for(rate * seconds, contender.games))
                load = run_at_rate(contender.port, contender.games, rate, seconds)
                contender.check()
                curves[contender.name][rate] = delays(load.latencies) | {"refused": len(load.refusals)}

    if stage.plot:
        stage.plot.write_text(plot.latency_against_load(curves))
    rows = [
        [
            rate,
            f"{share:.0%}",
            *point.values(),
            *(curves[floor.name][rate][key] for key in ("median_ms", "p99_ms")),
        ]
        for share, (rate, point) in zip(SHARES_OF_PEAK, curves[ours.name].items(), strict=True)
    ]
    columns = [
        "moves a second",
        "of peak",
        "median ms",
        "99th ms",
        "refused",
        "floor's median",
        "floor's 99th",
    ]
    return Report([table("Latency at a fixed rate of arrival", columns, rows)], curves)
