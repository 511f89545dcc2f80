# shellcheck shell=bash
# The server's CPU for a byte of history, when 32 subscribers read a 50,000-agent brawl from different ticks, and two.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh
: "${scratch:?}"

brawl=$(scenario brawl-10k '.id = "w" | .size = [447, 447] | .spawns[] += {count: 25000, area: [0, 0, 447, 447]}')

cpu_ticks() {
    awk '{ print $14 + $15 }' "/proc/$server_pid/stat"
}

# read_history FROM_TICK: prints how many bytes 60 ticks have.
read_history() {
    local last
    last=$(call "/v1/worlds/w/events?fromTick=$1&toTick=$(($1 + 59))" --write-out '%{size_download}' | tail -c 100)
    [[ $last == *TO_TICK* ]] && echo "${last##*$'\n'}"
}

# nanoseconds_a_byte READERS BUDGET_MIB: the readers' starts are spread evenly over 640 ticks.
nanoseconds_a_byte() {
    local reader readers=() from began
    serve build/muster --data :memory: --max-memory-mib "$2" 2>/dev/null
    call /v1/worlds --data-binary "@$brawl" --output /dev/null
    call /v1/worlds/w:step -d '{"ticks": 800}' --output /dev/null
    : >"$scratch/sizes"
    began=$(cpu_ticks)
    for ((reader = 0; reader < $1; reader++)); do
        from=$((100 + (2 * reader + 1) * 320 / $1))
        read_history "$from" >>"$scratch/sizes" &
        readers+=($!)
    done
    for reader in "${readers[@]}"; do wait "$reader" || fail "a stream was cut short"; done
    jq -s "($(cpu_ticks) - $began) / $(getconf CLK_TCK) * 1e9 / add" "$scratch/sizes"
    stop_serving
}

# The larger budget has room for a copy of the world for each reader, and the smaller for about three.
for budget in 4096 256; do
    compare "3 at most" "32 readers in $budget MiB, ns a byte" "nanoseconds_a_byte 32 $budget" \
        "2 readers, ns a byte" "nanoseconds_a_byte 2 $budget"
done
