# shellcheck shell=bash
# What a benchmark may call. A measurement is a command that prints one number; `scratch` is a folder for its files.

: "${scratch:?}"
rounds=${ROUNDS:-5}
shrink=1
[[ -z ${QUICK:-} ]] || rounds=${ROUNDS:-1} shrink=100

# scenario NAME [JQ_FILTER]: prints the path of a copy of tests/scenarios/NAME.json, changed by the filter.
scenario() {
    local copy
    copy=$(mktemp -p "$scratch")
    jq "${2:-.} | .spawns[].count /= $shrink" "tests/scenarios/$1.json" >"$copy"
    echo "$copy"
}

# muster_ns FILE TICKS THREADS: nanoseconds for an agent-step.
muster_ns() {
    build/muster run "$1" --ticks "$2" --threads "$3" --json | jq .nsPerAgentStep
}

# floor_ns AGENTS TICKS: the same for the yardstick.
floor_ns() {
    build/tests/bench/floor "$(($1 / shrink))" "$2" | jq .nsPerAgentStep
}

median() {
    jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'
}

range() {
    jq -rs '[min, max | . * 100 | round / 100] | "\(.[0]) to \(.[1])"'
}

# report LABEL VALUE [NOTE]
report() {
    LC_ALL=C printf '  %-38s %9.2f  %s\n' "$1" "$2" "${3:-}"
}

# report_range LABEL GOAL VALUE...: prints their median and their range.
report_range() {
    report "$1" "$(median <<<"${*:3}")" "$(range <<<"${*:3}"); goal: $2"
}

# compare GOAL LABEL MEASUREMENT BASE_LABEL BASE_MEASUREMENT: prints both, and the first over the second.
# They take turns to go first, and the ratio is taken within each round, so that a machine's drift cancels out.
compare() {
    local values=() bases=() ratios=() round value base
    for ((round = 0; round < rounds; round++)); do
        if ((round % 2)); then
            value=$(eval "$3") && base=$(eval "$5")
        else
            base=$(eval "$5") && value=$(eval "$3")
        fi || fail "a measurement failed"
        values+=("$value") bases+=("$base") ratios+=("$(jq -n "$value / $base")")
    done
    report "$2" "$(median <<<"${values[*]}")"
    report "$4" "$(median <<<"${bases[*]}")"
    report_range ratio "$1" "${ratios[@]}"
}

# compare_with_floor GOAL LABEL MEASUREMENT
compare_with_floor() {
    if grep -qw avx2 /proc/cpuinfo; then
        compare "$@" "floor, ns an agent-step" "floor_ns 100000 200"
    else
        local value
        value=$(eval "$3")
        report "$2" "$value" "no ratio: the floor runs only on x86-64 with AVX2"
    fi
}

# city JQ_FILTER: prints the path of the scenario that the filter makes with the functions of tests/bench/cities.jq.
city() {
    local file
    file=$(mktemp -p "$scratch")
    jq -cn -L tests/bench "include \"cities\"; $1 | .spawns[]?.count |= (. / $shrink | ceil)" >"$file"
    echo "$file"
}

# ticks_ms FILE TICKS [JQ_FILTER]: the milliseconds of each tick on one thread, reduced by the filter to their sum.
ticks_ms() {
    build/tests/bench/ticks "$1" "$2" | jq "${3:-add}"
}
