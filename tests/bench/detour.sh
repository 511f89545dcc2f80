# shellcheck shell=bash
# DetourCrowd against the brawl of 10,000, from the same places. DetourCrowd only moves them: it has no senses or blows.
: "${scratch:?}"
install_packages g++ librecast-dev
g++ -O3 -Wall -Wextra -Werror tests/bench/detour.cpp -lDetourCrowd -lDetour -o "$scratch/detour"

brawl=$(scenario brawl-10k)
build/muster run "$brawl" --ticks 1 --events "$scratch/events" >/dev/null 2>&1
jq -r 'select(.type == "pool").selfEntity | "\(.team) \(.position[0]) \(.position[1])"' "$scratch/events" >"$scratch/places"
detour_ns() {
    "$scratch/detour" "$(jq '.size[0]' "$brawl")" 200 <"$scratch/places"
}

compare "at least 10" "DetourCrowd, ns an agent-step" detour_ns "brawl-10k, ns an agent-step" "muster_ns $brawl 200 1"
