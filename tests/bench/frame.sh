# shellcheck shell=bash
# A frame of 100,000 agents, and what one team of them can see, each against the tick that moved them.
brawl=$(scenario brawl-100k)
compare "under 1" "frame, ns an agent" "build/tests/bench/frame $brawl frame" \
    "tick, ns an agent-step" "muster_ns $brawl 100 1"
compare "about 1" "sight, ns an agent" "build/tests/bench/frame $brawl sight" \
    "tick, ns an agent-step" "muster_ns $brawl 100 1"
