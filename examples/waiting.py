"""Waiting: the service holds each reply until it is your turn, so a card takes one call.

python3 examples/waiting.py [INVITE]
"""

from calling import call, play_my_turn, sit_down

game = sit_down("Walter")
while game["status"] in ("waiting", "playing"):
    # When the 25 seconds run out, the reply is the game as it stands, and the loop asks again.
    game = call("GET", f"/v1/games/{game['id']}?wait=25")
    game = play_my_turn(game, "?wait=25")

print(game["id"], game["status"], [result["points"] for result in game["results"]])
