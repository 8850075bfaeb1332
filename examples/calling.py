"""What polling.py, waiting.py, streaming.py and webhooks.py share. Standard library only."""

import json
import os
import sys
import time
import uuid
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = os.environ.get("BRISCOLA_URL", "http://127.0.0.1:8000")
HEADERS: dict[str, str] = {}


def call(method: str, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Any:
    """Send a request until it is answered: every write is safe to repeat."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(URL + path, data, HEADERS | (headers or {}), method=method)
    for attempt in range(8):
        pause = 0.1 * 2**attempt
        try:
            with urlopen(request, timeout=35) as reply:  # longer than any ?wait=
                return json.loads(reply.read() or "null")
        except HTTPError as error:
            if error.code < 500 and error.code not in (408, 429):
                problem = json.load(error)
                # A refused move carries the game as it stands, to choose again from.
                return problem.get("game") or sys.exit(f"{problem['code']}: {problem['detail']}")
            pause = float(error.headers.get("Retry-After", pause))
        except (OSError, HTTPException):
            pass  # no reply, or half of one
        time.sleep(pause)
    sys.exit(f"No answer from {URL}.")


def sit_down(name: str) -> Any:
    """Sign up, then join the invite on the command line, or else play the expert."""
    HEADERS["Authorization"] = "Bearer " + call("POST", "/v1/players", {"name": name})["token"]
    if len(sys.argv) > 1:
        return call("POST", "/v1/games/join", {"invite": sys.argv[1]})
    return call("POST", "/v1/games", {"bots": ["expert"]}, {"Idempotency-Key": str(uuid.uuid4())})


def play_my_turn(game: Any, query: str = "") -> Any:
    """Play the first card in hand, for as long as it is our turn."""
    while game["you"] and game["you"]["your_turn"]:
        path = f"/v1/games/{game['id']}/moves/{game['next_move']}{query}"
        game = call("PUT", path, {"card": game["you"]["hand"][0]})
    return game
