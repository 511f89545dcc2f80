# shellcheck shell=bash
# The peak of resident memory under requests that ask for far more than the budget.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh
: "${scratch:?}" "${shrink:?}"

# send PATH [CURL_ARGUMENT...]: like `call`, but the server may also refuse for lack of memory.
send() {
    local code
    code=$(call "$@" --no-fail-with-body --output /dev/null --write-out '%{http_code}')
    [[ $code == 200 || $code == 429 ]] || fail "$1 gave $code"
}

# leave_unread COUNT PATH: asks on that many connections, and reads only the first line of each reply.
leave_unread() {
    local count reply
    for ((count = 0; count < $1; count++)); do
        exec {reply}<>"/dev/tcp/127.0.0.1/${url##*:}"
        printf 'GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n' "$2" >&"$reply"
        read -r -u "$reply" _
    done
}

create_crowd() {
    call /v1/worlds -d "{\"id\": \"w\", \"size\": [2000, 2000], \"spawns\": [{\"count\": $((250000 / shrink)),
        \"formation\": \"SCATTER\"}]}" --output /dev/null
}

splash_events() {
    call /v1/worlds --data-binary "@$(scenario splash '.id = "w"')" --output /dev/null
    call /v1/worlds/w:step -d '{"ticks": 100, "events": {"types": ["attack"]}, "requestId": "a"}' --output /dev/null
}

unread_observations() {
    create_crowd
    leave_unread 60 /v1/worlds/w/observation
}

unread_snapshots() {
    create_crowd
    leave_unread 60 /v1/worlds/w/snapshot
}

unread_frames() {
    create_crowd
    call /v1/worlds/w:step -d '{}' --output /dev/null
    leave_unread 200 '/v1/worlds/w/events?frames=1&fromTick=0&maxFrameAgents=250000'
    call /v1/worlds/w:step -d '{"ticks": 20}' --output /dev/null
}

# Bodies of every size are sent, since the largest that is not refused costs the most.
empty_spawns() {
    local count first
    call /v1/worlds -d '{"id": "w"}' --output /dev/null
    for count in 1900000 400000 200000 100000 50000; do
        jq -cn "{spawns: [range($count / $shrink) | {}]}" >"$scratch/spawns"
        send /v1/worlds/w/agents:spawn --data-binary "@$scratch/spawns" &
        first=$!
        send /v1/worlds/w/agents:spawn --data-binary "@$scratch/spawns"
        wait "$first"
    done
    send /v1/worlds/w/replay
}

# peak BUDGET_MIB CASE
peak() (
    serve build/muster --data "$(mktemp -d -p "$scratch")" --max-memory-mib "$1" 2>/dev/null
    "$2"
    call /v1/worlds/w --output /dev/null
    report "${2//_/ }, peak MiB" "$(awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$server_pid/status")" \
        "budget: $1; goal: under $(($1 * 5 / 4 + 64))"
)

peak 256 splash_events
peak 256 unread_observations
peak 200 empty_spawns
peak 256 unread_snapshots
peak 256 unread_frames
