# shellcheck shell=bash
# Mixed arms, with knockback, arrows, splash, debuffs, calls for aid, FX, deaths and waves, on one thread.
: "${scratch:?}"
war=$(scenario war-100k)
compare_with_floor "at most 2.5" "war-100k, ns an agent-step" "muster_ns $war 300 1"
build/tests/bench/ticks "$war" 300 | jq '.[1:]' >"$scratch/ticks"
report "its slowest tick over its median" "$(jq "max / $(jq '.[]' "$scratch/ticks" | median)" "$scratch/ticks")" "goal: at most 3"
for read in observe open; do
    seats='.seats = {red: {teams: [0]}, blue: {teams: [1]}}'
    compare "at most 1.5" "under fog, two seats $read, ms a tick" "build/tests/bench/seats $(scenario war-100k "$seats | .fog = true") 300 $read" \
        "without fog, ms a tick" "build/tests/bench/seats $(scenario war-100k "$seats") 300 $read"
done
