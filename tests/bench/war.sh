# shellcheck shell=bash
# Mixed arms, with knockback, arrows, splash, debuffs, calls for aid, FX, deaths and waves, on one thread.
: "${scratch:?}"
war=$(scenario war-100k)
compare_with_floor "at most 2.5" "war-100k, ns an agent-step" "muster_ns $war 300 1"
compare "at least 1.7" "war-100k, 1 thread, ns a step" "muster_ns $war 300 1" "war-100k, 2 threads, ns a step" "muster_ns $war 300 2"
report "war-100k, serial %" "$(build/tests/bench/serial_share "$war" 300)" "goal: under 3"
build/tests/bench/ticks "$war" 300 | jq '.[1:]' >"$scratch/ticks"
report "its slowest tick over its median" "$(jq "max / $(jq '.[]' "$scratch/ticks" | median)" "$scratch/ticks")" "goal: at most 3"
