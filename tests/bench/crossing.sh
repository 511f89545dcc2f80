# shellcheck shell=bash
# 100,000 agents cross a city of 1,024 cells a side in formation, on one thread. It is one run.
: "${scratch:?}" "${shrink:?}"
build/tests/bench/ticks "$(city 'city_of_cells(64) | .archetypes.default.move.speed = 6
    | walkers(100000; [0, 0, 384, 1024]; 640; 0)')" $((2400 / shrink)) \
    >"$scratch/ticks"
usual=$(jq '.[]' "$scratch/ticks" | median)
report "median tick, ms" "$usual"
report "longest tick, ms" "$(jq max "$scratch/ticks")" "tick $(jq 'index(max) + 1' "$scratch/ticks")"
report ratio "$(jq "max / $usual" "$scratch/ticks")" "goal: at most 5"
