# shellcheck shell=bash
# One request that spawns the million of the brawl, against a tick of that world. Both over HTTP, on one thread.
: "${rounds:?}"
# shellcheck source=scripts/serving.sh
source scripts/serving.sh
million=$(scenario brawl-1m)
ticks=200

seconds_of() {
    call "$@" --output /dev/null --write-out '%{time_total}'
}

# Prints the milliseconds of the spawn and of the mean tick.
spawn_and_step() (
    serve build/muster --data :memory: --threads 1 2>/dev/null
    jq '.id = "w" | del(.spawns)' "$million" | call /v1/worlds --data-binary @- --output /dev/null
    spawning=$(seconds_of /v1/worlds/w/agents:spawn --data "$(jq '{spawns}' "$million")")
    stepping=$(seconds_of /v1/worlds/w:step --data "{\"ticks\": $ticks}")
    jq -n "{spawn: ($spawning * 1000), tick: ($stepping * 1000 / $ticks)}"
)

results=$(for ((round = 0; round < rounds; round++)); do spawn_and_step; done)
report "the spawn, ms" "$(jq .spawn <<<"$results" | median)"
report "a tick, ms" "$(jq .tick <<<"$results" | median)"
report ratio "$(jq '.spawn / .tick' <<<"$results" | median)" "goal: under 5"
