# shellcheck shell=bash
# 10,000 subscribers, each with a message for every tick at 20 Hz. It fails if one is lost.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh
: "${shrink:?}"

result=$(fan_out_muster $((10000 / shrink)) $((shrink > 1 ? 10 : 100)))
report "messages, none lost" "$(jq .messages <<<"$result")"
report "KiB of memory for each subscriber" "$(jq .kibEach <<<"$result")" "goal: at most 32"
report "delay at p50, ms" "$(jq .p50Ms <<<"$result")"
report "delay at p99, ms" "$(jq .p99Ms <<<"$result")"
