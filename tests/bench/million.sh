# shellcheck shell=bash
# A million agents: their memory, and what each costs against one of 100,000.
: "${shrink:?}"
million=$(scenario brawl-1m)
peak_kibibytes=$(command time --format=%M build/muster run "$million" --ticks 200 2>&1 >/dev/null)
report "brawl-1m, peak resident bytes an agent" "$((peak_kibibytes * 1024 * shrink / 1000000))" "goal: at most 400"
compare "at most 1.3" "brawl-1m, ns an agent-step" "muster_ns $million 200 1" \
    "brawl-100k, ns an agent-step" "muster_ns $(scenario brawl-100k) 200 1"
