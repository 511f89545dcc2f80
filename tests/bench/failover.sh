# shellcheck shell=bash
# How long a running world stands still when its replica is killed, with the default lease.
: "${rounds:?}"
install_packages nginx-light postgresql
seconds=()
for ((round = 0; round < rounds; round++)); do seconds+=("$(build/tests/bench/failover)"); done
report_range "seconds from kill -9 to the next tick" "under 10" "${seconds[@]}"
