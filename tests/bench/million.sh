# shellcheck shell=bash
# A million agents: their memory, and what each costs against one of 100,000.
: "${shrink:?}"
peak_bytes_an_agent() { # SCENARIO TICKS
    local kibibytes
    kibibytes=$(command time --format=%M build/muster run "$(scenario "$1")" --ticks "$2" 2>&1 >/dev/null)
    echo $((kibibytes * 1024 * shrink / 1000000))
}

report "brawl-1m, peak resident bytes an agent" "$(peak_bytes_an_agent brawl-1m 200)" "goal: at most 400"
report "war-1m, for each of its first million" "$(peak_bytes_an_agent war-1m 300)"
compare "at most 1.4" "war-1m, ns an agent-step" "muster_ns $(scenario war-1m) 300 1" \
    "war-100k, ns an agent-step" "muster_ns $(scenario war-100k) 300 1"
