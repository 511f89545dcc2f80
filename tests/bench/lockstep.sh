# shellcheck shell=bash
# 128, 256 and 1,024 clients that step a world each in lockstep, for 10,000 rounds. It fails if a round stalls.
: "${shrink:?}"
for clients in 128 256 1024; do
    result=$(
        # shellcheck source=scripts/serving.sh
        source scripts/serving.sh
        serve build/muster --data :memory: --max-worlds "$clients" 2>/dev/null
        build/tests/bench/lockstep "${url##*:}" "$clients" $((10000 / shrink))
    )
    report "$clients clients, steps a second" "$(jq .stepsPerSecond <<<"$result")"
    report "$clients clients, slowest round, ms" "$(jq .slowestMs <<<"$result")" "goal: no stall"
done
