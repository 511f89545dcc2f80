# shellcheck shell=bash
# A million agents who stand in two camps, out of each other's sight, and keep looking for enemies. One thread.
camps=$(scenario brawl-1m '.spawns |= map({archetype, team, count, columns: 500, spacing: 1.4, at: [400 + 1200 * .team, 1000]})')
compare_with_floor "at most 0.25" "at rest, ns an agent-step" "muster_ns $camps 600 1"
