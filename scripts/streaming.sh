# shellcheck shell=bash
# What the benchmarks of event streams share. Call each function in a subshell of its own.

# shellcheck source=scripts/serving.sh
source scripts/serving.sh

# serve_world: serves the scenario on standard input as the world `w`.
serve_world() {
    local scenario
    scenario=$(jq '.id = "w"')
    serve build/muster --data :memory: </dev/null 2>/dev/null
    call /v1/worlds --data-binary "$scenario" --output /dev/null
}

# A world with one `pool` event in each tick.
serve_trickle() {
    serve_world <<<'{"size": [100, 100], "spawns": [{"atTick": 1, "everyTicks": 1, "area": [0, 0, 100, 100]}]}'
}

# fan_out_muster SUBSCRIBERS TICKS: prints the JSON of tests/bench/fan_out.c.
fan_out_muster() {
    serve_trickle
    build/tests/bench/fan_out "$server_pid" "${url##*:}" "$1" "$2" '/v1/worlds/w/events?types=pool' /v1/worlds/w:step ''
    stop_serving
}

# open_stream QUERY: sets `stream` to a socket whose subscription has begun.
open_stream() {
    exec {stream}<>"/dev/tcp/127.0.0.1/${url##*:}"
    printf 'GET /v1/worlds/w/events?%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' "$1" >&"$stream"
    read -r -u "$stream" _
}

now_ns() {
    date +%s%N
}
