# shellcheck shell=bash
# Many small worlds, made and played one after another on one thread.
: "${shrink:?}"
skirmish=tests/scenarios/skirmish.json
jq '.spawns[].count = 5 | .spawns[].area |= [.[0] + 5, 28, .[2] - 5, 36]' $skirmish >"${scratch:?}/ten.json"
compare_with_floor "at most 2" "battles of 128, ns an agent-step" "build/tests/bench/matchup $skirmish $((1000 / shrink))"
compare_with_floor "at most 2" "battles of 10, ns an agent-step" "build/tests/bench/matchup $scratch/ten.json $((10000 / shrink))"
