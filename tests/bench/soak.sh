# shellcheck shell=bash
# Memory and descriptors under a churn of worlds, agents and subscribers. SOAK_SECONDS (900) is how long.
# shellcheck source=scripts/scraping.sh
source scripts/scraping.sh
: "${shrink:?}" "${scratch:?}"

seconds=${SOAK_SECONDS:-$((900 / shrink))}
skirmish=$(jq -c '. + {running: true, speed: 5}' tests/scenarios/skirmish.json)

# each SUFFIX [CURL_ARGUMENT...]: a request to each world that comes and goes.
each() {
    printf "/v1/worlds/%s$1\n" {kept,lost}-{1..4} | call_each "${@:2}"
}

# Each reads until its stream ends, or hangs up after a second, which is curl's status 28.
subscribe() {
    local query
    for query in '' '?batch=true&frames=2' '?fromTick=0&types=pool,death' '?fromTick=1&toTick=30'; do
        { printf "/v1/worlds/%s/events$query\n" lasting {kept,lost}-{1,2} | call_each --max-time 1 2>/dev/null ||
            (($? == 28)); } &
        subscribers+=($!)
    done
}

churn() {
    local id subscribers=() subscriber
    for id in {1..4}; do
        call /v1/worlds --data "${skirmish/\"durable\":false/\"id\":\"kept-$id\"}" --output /dev/null
        call /v1/worlds --data "${skirmish/#\{/\{\"id\":\"lost-$id\",}" --output /dev/null
    done
    subscribe
    each /agents:spawn --data '{"spawns": [{"archetype": "rifle", "team": 2, "count": 200}]}'
    each /observation
    each /snapshot
    sleep 0.3
    each /agents:despawn --data '{"team": 2}'
    each :reset --data ''
    call /v1/worlds/lasting:fork --data '{"id": "fork"}' --output /dev/null
    call /v1/worlds/fork --request DELETE --output /dev/null
    sleep 0.3
    each '' --request DELETE
    for subscriber in "${subscribers[@]}"; do wait "$subscriber" || fail "a stream failed"; done
    cycles=$((cycles + 1))
}

# churn_for SECONDS: sets `level` to the medians of what is held between two cycles.
churn_for() {
    local end=$((SECONDS + $1))
    : >"$scratch/levels"
    until [[ -s $scratch/levels ]] && ((SECONDS >= end)); do
        churn
        scrape >>"$scratch/levels"
    done
    level=$(jq -s 'def middle(f): map(f) | sort | .[length / 2 | floor];
        {"resident MiB": middle(.process_resident_memory_bytes / 1048576),
         "budget MiB": middle(.muster_memory_used_bytes / 1048576), descriptors: middle(.process_open_fds)}' \
        "$scratch/levels")
}

serve build/muster --data "$scratch/soak" --log-level warning --retain-mib 8
call /v1/worlds --output /dev/null --data '{"id": "lasting", "running": true, "speed": 5,
    "archetypes": {"default": {"death": {"lifeSpan": 10}, "hit": {"fx": [{"subTypeIndex": 1}]}}},
    "spawns": [{"count": 20, "everyTicks": 10, "formation": "SCATTER"},
               {"count": 20, "everyTicks": 10, "formation": "SCATTER", "team": 1}]}'
cycles=0
churn_for $((seconds / 5))
churn_for $((seconds / 10))
warm=$level
churn_for $((seconds * 6 / 10))
churn_for $((seconds / 10))
report "worlds made and deleted" $((cycles * 9))
report "subscribers" $((cycles * 20))
for key in "resident MiB" "budget MiB" descriptors; do
    early=$(jq ".[\"$key\"]" <<<"$warm") late=$(jq ".[\"$key\"]" <<<"$level")
    report "$key after warm-up" "$early"
    report "$key at the end" "$late"
    report ratio "$(jq -n "$late / $early")" "goal: flat, 1.1 at most"
done
stop_serving
