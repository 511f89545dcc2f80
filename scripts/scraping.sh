# shellcheck shell=bash
# What the benchmarks of a whole server share.

# shellcheck source=scripts/serving.sh
source scripts/serving.sh

# scrape: prints the server's metrics as a JSON object, by series.
scrape() {
    call /metrics | jq -Rn '[inputs | select(startswith("#") | not) | split(" ") | {(.[0]): (.[1] | tonumber)}] | add
        | .now = now'
}

# growth_since SCRAPE: the same, less the earlier values.
growth_since() {
    scrape | jq --argjson before "$1" 'with_entries(.value -= $before[.key])'
}

# call_each [CURL_ARGUMENT...]: one request for each path on standard input, several at a time.
call_each() {
    local requests
    requests=$(sed "s|.*|url = $url&|")
    [[ -z $requests ]] ||
        curl --no-progress-meter --fail --fail-early --noproxy '*' --parallel --parallel-max 16 --config - "$@" \
            <<<"$requests" >/dev/null
}

# repeat COUNT TEXT
repeat() {
    seq "$1" | sed "s|.*|$2|"
}
