# shellcheck shell=bash
# One unfiltered subscriber of a brawl, over HTTP and with the simulation's time, against jansson's build and dump.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh

brawl=$(scenario brawl-10k)
ticks=200
event_count=$(build/muster run "$brawl" --ticks $ticks --json | jq .events)

subscriber_ns() {
    local began reader
    serve_world <"$brawl"
    open_stream "toTick=$ticks"
    began=$(now_ns)
    cat <&"$stream" >/dev/null &
    reader=$!
    call /v1/worlds/w:step -d "{\"ticks\": $ticks}" --output /dev/null
    wait "$reader"
    jq -n "$(($(now_ns) - began)) / $event_count"
    stop_serving
}

compare "at least 10" "jansson, ns an event" "build/tests/bench/event_writer $brawl jansson" \
    "subscriber, ns an event" subscriber_ns
