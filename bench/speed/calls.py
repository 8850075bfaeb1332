"""The Python calls and the statements for a move. Unlike a rate, they are nearly the same in every run.

It runs under gevent, as the service does, and a move's count includes sending its wakeups and hearing them.
It is a program of its own, so that it can count another checkout: `calls.py FOLDER URL`, with the moves on its input.
"""

import json
import sys
import time
from collections import Counter
from statistics import median
from types import FrameType
from typing import Any

_SECONDS_FOR_WAKEUPS = 0.03


def main() -> None:
    folder, database_url = sys.argv[1:]
    sys.path.insert(0, f"{folder}/service")
    from gevent import monkey

    monkey.patch_all()
    from werkzeug.test import create_environ

    from briscola.app import create_app
    from briscola.config import Settings

    app, moves = create_app(Settings(database_url=database_url)), []

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            path = frame.f_code.co_filename
            counts["calls"] += 1
            counts["own calls"] += path.startswith(f"{folder}/service/")
            counts["statements"] += frame.f_code.co_name == "execute" and path.endswith("psycopg/cursor.py")

    for path, token, card in json.load(sys.stdin):
        headers = {"Authorization": f"Bearer {token}"}
        environ = create_environ(path, method="PUT", json={"card": card}, headers=headers)
        counts: Counter[str] = Counter()
        sys.setprofile(note)
        reply = b"".join(app(environ, lambda *_: None))
        time.sleep(_SECONDS_FOR_WAKEUPS)
        sys.setprofile(None)
        assert "next_move" in json.loads(reply), reply
        moves.append(counts)
    print(json.dumps({name: int(median(it[name] for it in moves)) for name in counts}))


if __name__ == "__main__":
    main()
