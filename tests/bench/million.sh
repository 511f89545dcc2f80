# shellcheck shell=bash
# A million agents: their memory, and what each costs against one of 100,000.
million=$(scenario brawl-1m)
peak_kibibytes=$(command time --format=%M build/muster run "$million" --ticks 200 2>&1 >/dev/null)
report "brawl-1m, peak resident MiB" "$((peak_kibibytes / 1024))" "goal: under 1024"
compare "near 1" "brawl-1m, ns an agent-step" "muster_ns $million 60 1" \
    "brawl-100k, ns an agent-step" "muster_ns $(scenario brawl-100k) 60 1"
