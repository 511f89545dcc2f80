# shellcheck shell=bash
# What storing a world costs: its ticks, a fork, and coming back after a crash.
: "${shrink:?}" "${rounds:?}"
build/tests/bench/durability "$(scenario brawl-100k)" $((shrink > 1 ? 20 : 600)) "$rounds"
