# shellcheck shell=bash
# The brawl and the march under rules 2, against the same under rules 1, on one thread.
: "${scratch:?}"
against_first_rules() { # SCENARIO TICKS
    jq '.rules = 1' "$(scenario "$1")" >"$scratch/first-$1"
    compare "at most 1.1" "$1, rules 2, ns an agent-step" "muster_ns $(scenario "$1") $2 1" \
        "$1, rules 1, ns an agent-step" "muster_ns $scratch/first-$1 $2 1"
}

against_first_rules brawl-100k 200
against_first_rules march-100k 1200
