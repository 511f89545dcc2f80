# shellcheck shell=bash
# A small world at its own pace, beside eight that cannot keep up, with --threads 1.
: "${rounds:?}"
speeds=() spreads=()
for ((round = 0; round < rounds; round++)); do
    result=$(build/tests/bench/overload)
    speeds+=("$(jq .modestSpeed <<<"$result")") spreads+=("$(jq .mostOverLeast <<<"$result")")
done
report_range "the small world's speed" 1 "${speeds[@]}"
report_range "most ticks / least, of those in memory" "5 at most" "${spreads[@]}"
