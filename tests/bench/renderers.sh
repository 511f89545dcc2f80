# shellcheck shell=bash
# What a renderer of the war of 10,000 costs at ten frames a second: its bytes, and the server's CPU for 1,000 of them.
: "${shrink:?}"
install_packages python3-httpx python3-numpy
war=$(scenario war-10k '.spawns[].count *= '"$((shrink > 1 ? 10 : 1))")

# watch SUBSCRIBERS QUERY ENCODING JQ_FILTER
watch() {
    MUSTER=build/muster PYTHONPATH=api/clients/python/src /usr/bin/python3 -B tests/bench/renderers.py "$war" "${@:1:3}" | jq "$4"
}

old='types=fx,animStateChange,death' new='types=outcome&frameVersion=2'
rounds=1 compare "at least 20" "version 1 with its events, KB/s" "watch 1 '$old' identity .kbPerSecond" \
    "version 2 in gzip, KB/s" "watch 1 '$new' gzip .kbPerSecond"
report "version 1 in gzip, KB/s" "$(watch 1 "$old" gzip .kbPerSecond)"
compare "at most 10" "1,000 subscribers, user CPU ms" "watch $((1000 / shrink)) '$new' gzip .userMs" \
    "one, user CPU ms" "watch 1 '$new' gzip .userMs"
