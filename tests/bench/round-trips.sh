# shellcheck shell=bash
# A bot's step, with 64 orders and an NPY observation, against /healthz on one connection.
: "${shrink:?}" "${scratch:?}"
(
    # shellcheck source=scripts/serving.sh
    source scripts/serving.sh
    serve build/muster --data "$scratch/round-trips" 2>/dev/null
    seconds=$(jq -n "1 / $shrink")
    for durable in false true; do
        # The limit on ticks ends a battle whose survivors have lost sight of each other.
        jq "{id: \"$durable\", maxTicks: 600} + . + {durable: $durable}" tests/scenarios/skirmish.json |
            call /v1/worlds --data-binary @- --output /dev/null
    done
    client="build/tests/bench/round_trips ${url##*:}"
    compare "at least 0.33" "steps a second, in memory" "$client false $seconds" \
        "/healthz a second" "$client - $seconds"
    compare "none; each waits for the disk" "steps a second, durable" "$client true $seconds" \
        "/healthz a second" "$client - $seconds"
)
