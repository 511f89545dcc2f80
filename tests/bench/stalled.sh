# shellcheck shell=bash
# What 100 unfiltered subscribers who never read cost a brawl, from the tick before they stall.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh
: "${scratch:?}"

brawl=$(scenario brawl-10k)
ticks=5000

# tick_microseconds SUBSCRIBERS
tick_microseconds() {
    local began count
    serve_world <"$brawl"
    for ((count = 0; count < $1; count++)); do open_stream ""; done
    began=$(now_ns)
    call /v1/worlds/w:step -d "{\"ticks\": $ticks}" --output /dev/null
    jq -n "$(($(now_ns) - began)) / 1000 / $ticks"
    awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$server_pid/status" >>"$scratch/peak-$1"
    stop_serving
}

compare "under 1.05" "with them, microseconds a tick" "tick_microseconds 100" "alone, microseconds a tick" "tick_microseconds 0"
report "with them, peak MiB" "$(median <"$scratch/peak-100")"
report "alone, peak MiB" "$(median <"$scratch/peak-0")"
