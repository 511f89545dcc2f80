# shellcheck shell=bash
# 100,000 agents who all fight, on one thread, against the least work that such a tick needs.
compare_with_floor "at most 1.1" "brawl-100k, ns an agent-step" "muster_ns $(scenario brawl-100k) 200 1"
