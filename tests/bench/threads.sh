# shellcheck shell=bash
# How much faster a second thread makes the war, and how much of it is serial.
for name in war-100k war-1m; do
    war=$(scenario $name)
    compare "at least 1.7" "$name, 1 thread, ns a step" "muster_ns $war 300 1" \
        "$name, 2 threads, ns a step" "muster_ns $war 300 2"
    report "$name, serial %" "$(build/tests/bench/serial_share "$war" 300)" "goal: under 3"
done
