# shellcheck shell=bash
# Two armies cross a wall and fight for 1,200 ticks, on one thread: flow fields, crowds, projectiles and effects.
compare_with_floor "at most 2" "march-100k, ns an agent-step" "muster_ns $(scenario march-100k) 1200 1"
