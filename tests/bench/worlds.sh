# shellcheck shell=bash
# 1,000 durable skirmishes: running at 20 Hz, each reset at its outcome, and then idle. WORLDS_SECONDS (60) is how long.
# shellcheck source=scripts/scraping.sh
source scripts/scraping.sh
: "${shrink:?}" "${scratch:?}"

count=$((1000 / shrink))
seconds=${WORLDS_SECONDS:-$((shrink > 1 ? 4 : 60))}

# create RUNNING. The limit on ticks ends a battle whose survivors have lost sight of each other.
create() {
    repeat "$count" /v1/worlds |
        call_each --data "$(jq -c ". + {durable: true, running: $1, maxTicks: 600}" tests/scenarios/skirmish.json)"
}

# paths FILTER SUFFIX
paths() {
    call "/v1/worlds?pageSize=$count" | jq -r ".worlds[] | select($1) | \"/v1/worlds/\(.id)$2\""
}

# reset_at_outcomes SECONDS
reset_at_outcomes() {
    local end=$((SECONDS + $1))
    while ((SECONDS < end)); do
        paths .outcome :reset | call_each --data ''
        sleep 1
    done
}

# quantile_ms HISTOGRAM SHARE: the bound of the bucket that holds it, from a scrape on standard input.
quantile_ms() {
    jq -r --arg name "$1" --argjson share "$2" '(.[$name + "_count"] * $share) as $rank
        | first(to_entries[] | select((.key | startswith($name + "_bucket")) and .value >= $rank))
        | .key | split("\"")[1] | if . == "+Inf" then "inf" else tonumber * 1000 end'
}

# report_idle LABEL EMPTY_SCRAPE
report_idle() {
    local before
    before=$(scrape)
    sleep $((seconds / 4))
    report "$1, KiB a world" "$(growth_since "$2" | jq ".process_resident_memory_bytes / 1024 / $count")" "goal: under 256"
    report "$1, % of a core" "$(growth_since "$before" | jq '.process_cpu_seconds_total / .now * 100')" "goal: none"
}

serve build/muster --data "$scratch/running" --log-level warning
create true
reset_at_outcomes $((seconds / 4))
before=$(scrape)
reset_at_outcomes "$seconds"
growth=$(growth_since "$before")
[[ $(scrape | jq '.["muster_worlds{state=\"running\"}"]') == "$count" ]] || fail "not all worlds are running"
report "ticks achieved over ticks due" \
    "$(jq ".muster_tick_duration_seconds_count / (.now * 20 * $count)" <<<"$growth")" "goal: 0.99 at least"
report "cores" "$(jq '.process_cpu_seconds_total / .now' <<<"$growth")" "goal: under 2"
report "of which ticks, by the clock" "$(jq '.muster_tick_duration_seconds_sum / .now' <<<"$growth")"
report "lag at p50, ms at most" "$(quantile_ms muster_tick_lag_seconds 0.5 <<<"$growth")"
report "lag at p99, ms at most" "$(quantile_ms muster_tick_lag_seconds 0.99 <<<"$growth")"
report "commits a second" "$(jq '.muster_store_write_duration_seconds_count / .now' <<<"$growth")"
report "resets" "$(call "/v1/worlds?pageSize=$count" | jq '[.worlds[].epoch - 1] | add')"
report "running, resident MiB" "$(scrape | jq '.process_resident_memory_bytes / 1048576')"
stop_serving

serve build/muster --data "$scratch/idle" --log-level warning
empty=$(scrape)
create false
report_idle "idle and new" "$empty"
paths true :step | call_each --data '{"ticks": 200}'
report_idle "idle in mid-battle" "$empty"
stop_serving
