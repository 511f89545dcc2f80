# shellcheck shell=bash
# The brawl with statuses and auras, and what a small circle costs among many.
: "${shrink:?}"
blessed=$(scenario brawl-100k '
    .statuses = {hardy: {duration: -1, damageTaken: 0.9, speed: 1.1}, inspired: {duration: 1.5, damage: 1.2, armor: 0.1}}
    | .archetypes.banner = .archetypes.brawler + {abilities: {inspire: {autocast: true, cooldown: 1,
        select: {relation: "ALLY", radius: 10}, effects: [{status: "inspired"}]}}}
    | .archetypes.herald = {death: {lifeSpan: 0, select: {}, effects: [{status: "hardy"}]}}
    | .spawns += [.spawns[] | .archetype = "banner" | .count = 500] + [{archetype: "herald", positions: [[1, 1]], count: '"$shrink"'}]')
compare_with_floor "at most 1.65" "a status on all, 1,000 auras, ns" "muster_ns $blessed 200 1"

for call in query apply; do
    compare "near 1" "$call among 1,000,000, us" "build/tests/bench/selections $(scenario brawl-1m) $call" \
        "$call among 10,000, us" "build/tests/bench/selections $(scenario brawl-10k) $call"
done
