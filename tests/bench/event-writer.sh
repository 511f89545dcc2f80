# shellcheck shell=bash
# Writing a brawl's events as JSON: jansson's build and dump against the direct writer.
brawl=$(scenario brawl-10k)
compare "at least 10" "jansson, ns an event" "build/tests/bench/event_writer $brawl jansson" \
    "direct, ns an event" "build/tests/bench/event_writer $brawl direct"
