# shellcheck shell=bash
# A way from one side of a city of 1,024 cells to the other, against Detour's query on Recast's mesh of the same map.
: "${scratch:?}" "${shrink:?}"
install_packages g++ librecast-dev
g++ -O3 -Wall -Wextra -Werror tests/bench/detour_ways.cpp -lDetour -lRecast -o "$scratch/detour_ways"

map=$(city 'city_of_cells(64)')
jq -r '.map.rows[]' "$map" >"$scratch/rows"
jq -nr -L tests/bench "include \"cities\"; range(500 / $shrink) | \"1 \(random(1022) + 1) 1023 \(. + 500 | random(1022) + 1)\"" \
    >"$scratch/trips"
ours() { build/tests/bench/ways "$map" <"$scratch/trips" | jq ".$1"; }
theirs() { "$scratch/detour_ways" "$scratch/rows" <"$scratch/trips" | jq ".$1"; }

compare "at most 2" "Muster, us a way" "ours wayUs" "Detour, us a way" "theirs wayUs"
compare none "Muster, ms for the whole mesh" "ours setUpMs" "Recast, ms for the whole mesh" "theirs setUpMs"
