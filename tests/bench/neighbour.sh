# shellcheck shell=bash
# How soon a small world and /metrics answer while a world of a million agents steps flat out.
# shellcheck source=scripts/scraping.sh
source scripts/scraping.sh
: "${shrink:?}"

requests=$((2000 / shrink))

# p99_ms PATH: of requests at a steady rate, so that they fall in every phase of the large world's tick.
p99_ms() {
    call "$1#[1-$requests]" --rate 200/s --output /dev/null --write-out '%{time_total}\n' |
        jq -s 'sort | .[length * 0.99 | floor] * 1000'
}

large_tick() {
    call /v1/worlds/large | jq .tick
}

serve build/muster --data :memory: --log-level warning
jq '.id = "small"' tests/scenarios/skirmish.json | call /v1/worlds --data-binary @- --output /dev/null
call /v1/worlds --data-binary "@$(scenario brawl-1m '.id = "large"')" --output /dev/null
report "alone: a world, ms at p99" "$(p99_ms /v1/worlds/small)"

call /v1/worlds/large:step --data '{"ticks": 100000000}' --no-fail-with-body --output /dev/null &
stepper=$!
until (($(large_tick) > 0)); do sleep 0.1; done
first_tick=$(large_tick)
report "a world, ms at p99" "$(p99_ms /v1/worlds/small)" "goal: under 20"
report "its agents, ms at p99" "$(p99_ms /v1/worlds/small/agents)" "goal: under 20"
report "/metrics, ms at p99" "$(p99_ms /metrics)"
report "ticks of the large world meanwhile" $(($(large_tick) - first_tick))
call /v1/worlds/large --request DELETE --output /dev/null
wait "$stepper"
stop_serving
