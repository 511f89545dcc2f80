# shellcheck shell=bash
# Many small worlds, made and played one after another, against one large one. Both on one thread.
runs=1000
[[ -z ${QUICK:-} ]] || runs=10
compare "at most 2" "$runs skirmishes, ns an agent-step" "build/tests/bench/matchup tests/scenarios/skirmish.json $runs" \
    "brawl-100k, ns an agent-step" "muster_ns $(scenario brawl-100k) 200 1"
