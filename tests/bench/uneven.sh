# shellcheck shell=bash
# The war on uneven ground, where every agent that moves looks up its cell. Every fifth row of cells is a marsh.
marsh=$(scenario war-100k '.map = {cellSize: 4, legend: {"~": {speed: 0.6}},
    rows: [range(158) | (if . % 5 == 0 then "~" else "." end) * 158]}')
compare_with_floor "none" "war-100k in marshes, ns an agent-step" "muster_ns $marsh 300 1"
