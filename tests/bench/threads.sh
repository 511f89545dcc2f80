# shellcheck shell=bash
# How much faster a second thread makes the brawl, and how much of it is serial.
for name in brawl-100k brawl-1m; do
    brawl=$(scenario $name)
    compare "at least 1.7" "$name, 1 thread, ns a step" "muster_ns $brawl 200 1" \
        "$name, 2 threads, ns a step" "muster_ns $brawl 200 2"
    report "$name, serial %" "$(build/tests/bench/serial_share "$brawl" 200)" "goal: under 5"
done
