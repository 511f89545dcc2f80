# shellcheck shell=bash
# One client steps two replicas' worlds through the gateway while a third replica is frozen. It fails if one is refused.
: "${shrink:?}"
install_packages nginx-light postgresql
result=$(build/tests/bench/frozen $((shrink > 1 ? 1 : 10)))
report "steps a second, all three sound" "$(jq .sound <<<"$result")"
report "steps a second, one frozen" "$(jq .frozen <<<"$result")"
report ratio "$(jq '.frozen / .sound' <<<"$result")"
report "slowest step, one frozen, ms" "$(jq .slowestMs <<<"$result")" "goal: under 1,000"
