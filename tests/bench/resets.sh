# shellcheck shell=bash
# The server's memory over 10,000 episodes of a skirmish, each of orders, ten ticks and a reset.
: "${shrink:?}"
(
    # shellcheck source=scripts/serving.sh
    source scripts/serving.sh
    serve build/muster --data :memory: 2>/dev/null
    jq '.id = "w" | .maxTicks = 10' tests/scenarios/skirmish.json | call /v1/worlds --data-binary @- --output /dev/null

    # mib_after EPISODES. curl sends one request for each number of the fragment, on one connection.
    mib_after() {
        call "/v1/worlds:batchStep#[1-$1]" --data '{"autoReset": true, "steps": [{"id": "w", "untilOutcome": true,
            "orders": [{"team": 0, "type": "HOLD"}]}]}' >/dev/null
        awk '/^VmRSS/ { print $2 / 1024 }' "/proc/$server_pid/status"
    }
    before=$(mib_after $((1000 / shrink)))
    after=$(mib_after $((10000 / shrink)))
    resets=$(call /v1/worlds/w | jq '.epoch - 1')
    ((resets == 11000 / shrink)) || fail "there were only $resets resets"
    report "MiB after $((1000 / shrink)) resets" "$before"
    report "MiB after $((10000 / shrink)) more" "$after"
    report ratio "$(jq -n "$after / $before")" "goal: flat, 1.05 at most"
)
