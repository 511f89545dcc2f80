# shellcheck shell=bash
# An env's step under a random policy, in the CPU time of the Python client and a server of one thread together.
install_packages python3-httpx python3-numpy

# env_us MAP BATTLES STEPS [OPTIONS_AS_JSON]
env_us() {
    MUSTER=build/muster PYTHONPATH=api/clients/python/src /usr/bin/python3 -B tests/bench/env_steps.py "$@"
}

steps=300
[[ -z ${QUICK:-} ]] || steps=3
compare_with_floor "at most 450" "2s3z, 256 battles, ns a step" "env_us 2s3z 256 $steps | jq '. * 1000'"
report "10,000 a side, ms a step" "$(env_us 10000_vs_10000 1 $((steps / 3)) '{"teams": [0, 1]}' | jq '. / 1000')"
