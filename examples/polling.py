"""Polling: ask now and then. For cron jobs, and hosts that cannot hold a request open.

python3 examples/polling.py [INVITE]
"""

import os
import time

from calling import call, play_my_turn, sit_down

SECONDS_BETWEEN_POLLS = float(os.environ.get("POLL_SECONDS", "1"))

game = sit_down("Polly")
while game["status"] in ("waiting", "playing"):
    time.sleep(SECONDS_BETWEEN_POLLS)
    # With many games, poll GET /v1/games?turn=me instead: it lists all that await your card.
    game = play_my_turn(call("GET", f"/v1/games/{game['id']}"))

print(game["id"], game["status"], [result["points"] for result in game["results"]])
