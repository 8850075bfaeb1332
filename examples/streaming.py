"""Streaming: every event as it happens, once, on one connection. For a live table.

python3 examples/streaming.py [INVITE]
"""

import json
import time
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

from calling import HEADERS, URL, call, play_my_turn, sit_down


def events(path: str) -> Iterator[Any]:
    """Resumes after the last event that arrived whole, whenever the connection breaks."""
    last = 0
    while True:
        request = Request(f"{URL}{path}/stream", headers=HEADERS | {"Last-Event-ID": str(last)})
        try:
            with urlopen(request, timeout=45) as stream:  # a heartbeat comes every 15 seconds
                if stream.status == 204:  # the game is over, and we have all of it
                    return
                for line in stream:
                    if line.startswith(b"data:") and line.endswith(b"\n"):
                        event = json.loads(line.removeprefix(b"data:"))
                        last = event["number"]
                        yield event
        except (OSError, HTTPException):
            call("GET", path)  # returns once the service is back, and stops us if we are refused
        time.sleep(0.5)


game = play_my_turn(sit_down("Stella"))
path = f"/v1/games/{game['id']}"
for event in events(path):
    print(event["number"], event["type"], event.get("card") or "")
    if event["number"] > game["version"]:  # news to us: read the game, rather than keep score here
        game = play_my_turn(call("GET", path))

print(game["id"], game["status"], [result["points"] for result in game["results"]])
