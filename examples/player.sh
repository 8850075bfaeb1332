#!/bin/sh
# A whole game with curl (7.71 or later) and jq: sh player.sh [NAME]
set -eu
url=${BRISCOLA_URL:-http://127.0.0.1:8000}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
reply=$folder/reply
touch "$folder/headers" # the token goes in a file, since anyone can read a command line

# Every write is safe to repeat, so curl may retry whatever goes wrong. It obeys Retry-After.
# The reply goes to a file, which curl empties before each try: a pipe would get every half reply too.
call() {
  method=$1 path=$2
  shift 2
  curl -sS --retry 8 --retry-all-errors --max-time 35 -o "$reply" -H "@$folder/headers" \
    -X "$method" "$url$path" "$@"
  case $(get '.code // "ok"') in
    ok) ;;
    # A timeout or another device got in first: choose again, from the game that came with the refusal.
    move_conflict | game_over) get .game >"$reply.game" && mv "$reply.game" "$reply" ;;
    *) get '"\(.code): \(.detail)"' >&2 && exit 1 ;;
  esac
}
get() { jq -r "$1" "$reply"; }

call POST /v1/players -d "$(jq -n --arg name "${1-Ada}" '{$name}')"
get '"Authorization: Bearer \(.token)"' >"$folder/headers"

# A key belongs to one player, and this one is new. A player who opens more games needs a key for each.
call POST /v1/games -H "Idempotency-Key: first-game" -d '{"bots": ["casual"]}'
game=/v1/games/$(get .id)

while [ "$(get .status)" = playing ]; do
  if [ "$(get .you.your_turn)" = true ]; then
    call PUT "$game/moves/$(get .next_move)?wait=25" -d "$(get '{card: .you.hand[0]}')"
  else
    call GET "$game?wait=25"
  fi
done
get '"\(.id) \(.status) \(.results | map(.points))"'
