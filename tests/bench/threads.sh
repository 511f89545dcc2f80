# shellcheck shell=bash
# How much faster a second thread makes the brawl.
brawl=$(scenario brawl-100k)
compare "at least 1.5" "1 thread, ns an agent-step" "muster_ns $brawl 200 1" \
    "2 threads, ns an agent-step" "muster_ns $brawl 200 2"
