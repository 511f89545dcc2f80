#!/bin/sh
# Plays team 0 of the skirmish with curl and jq alone: focus-fire.sh [SERVER_URL [SEED]]
set -eu
worlds=${1:-http://127.0.0.1:8080}/v1/worlds
scenario=$(dirname "$0")/../../tests/scenarios/skirmish.json

post() {
    curl --silent --show-error --fail --data-binary @- "$worlds$1"
}

# From a step's reply to the next step: each rifle attacks the weakest enemy in reach, or else the nearest.
# shellcheck disable=SC2016
policy='
    .observation | [[.uniqueId, .team, .x, .y, .health] | transpose[]
        | {id: .[0], team: .[1], x: .[2], y: .[3], health: .[4]}]
    | map(select(.team == 0)) as $mine | map(select(.team != 0)) as $theirs
    | def target($me): $theirs | min_by(hypot(.x - $me.x; .y - $me.y) as $metres
        | (if $metres <= 5.75 then .health else 1000 end) + $metres / 100) | .id;
    {ticks: 4, observe: true, orderColumns: {uniqueId: [$mine[].id], targetId: [$mine[] | target(.)]}}'

# The limit on ticks ends a battle that neither side can finish.
created=$(jq ".seed = ${2:-1} | .maxTicks = 1500" "$scenario" | post "")
id=$(printf %s "$created" | jq -r .id)
# First form a line, so that all can shoot at once, and hold it until the enemy is near.
jq -n '[range(64)] | {ticks: 80, orderColumns: {uniqueId: map(. + 1), x: map(14 + . % 2 * 0.7), y: map(18 + . * 0.44)}}' |
    post "/$id:step" >/dev/null
reply=$(echo '{"ticks": 90, "orders": [{"team": 0, "type": "HOLD"}], "observe": true}' | post "/$id:step")
while [ "$(printf %s "$reply" | jq .world.outcome)" = null ]; do
    reply=$(printf %s "$reply" | jq "$policy" | post "/$id:step")
done
printf %s "$reply" | jq -c '.world | {id, outcome, alive: [.teams[].alive]}'
