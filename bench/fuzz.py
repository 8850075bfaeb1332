"""Look for a 5xx: stateful Schemathesis, then players of our own who spoil half of their requests.

python -m bench.fuzz [--requests 100000] [--examples 25] [--scenarios 400] [--seed 1]
"""

import argparse
import sys
from collections import Counter

from support.fuzz import reach
from support.fuzz.generators import run_generators
from support.fuzz.schemathesis import fuzzed_server, run_schemathesis
from support.servers import new_database, temporary_postgres
from support.watching import log_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=100_000, help="from our own generators")
    parser.add_argument(
        "--examples", type=int, default=25, help="Schemathesis's, for each operation; 0 for none"
    )
    parser.add_argument("--scenarios", type=int, default=400, help="for its stateful phase; 0 for none")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with temporary_postgres() as postgres, fuzzed_server(new_database(postgres)) as server:
        phases = {"examples,coverage,fuzzing": options.examples, "stateful": options.scenarios}
        runs = [
            run_schemathesis(server, names, count, options.seed) for names, count in phases.items() if count
        ]
        print(*(run.stdout + run.stderr for run in runs), flush=True)
        before = reach.stored(server.database_url)
        counts, faults = run_generators(server, options.requests, options.seed)
        made = reach.stored(server.database_url) - before
        errors = log_lines(server, level="error")
    statuses = Counter((sent.operation, sent.status) for sent in counts.elements())
    for name in sorted({name for name, _ in statuses}):
        print(
            f"{name:24}",
            *(f"{status}: {n}" for (its, status), n in sorted(statuses.items()) if its == name),
            sep="  ",
        )
    print(f"\n{'Requests of the scenarios':32}", *(f"{it:>15}" for it in reach.OUTCOMES))
    for subject, outcomes in reach.by_subject(counts).items():
        print(f"  {subject:30}", *(f"{outcomes[it]:15,}" for it in reach.OUTCOMES))
    print("\nWhat our generators left stored", *(f"  {it:30} {made[it]:15,}" for it in before), sep="\n")
    print(*faults[:20], *errors[:20], sep="\n")
    print(f"Our generators: {statuses.total()} requests, {len(faults)} with a 5xx or no reply")
    print(f"Errors in the service's log: {len(errors)}")
    sys.exit(bool(faults or errors or any(run.returncode for run in runs)))


if __name__ == "__main__":
    main()
