# shellcheck shell=bash
# The dashboard with 100,000 agents in view, for DASHBOARD_SECONDS (30). WebGL runs in software, which draws few frames.
install_packages chromium
scripts/build-dashboard
cmake --build build --target muster >&2
# Nobody may die, however long it runs.
brawl=$(scenario brawl-100k '.archetypes.brawler.health.locked = true')
result=$(node tests/bench/dashboard.js "$brawl" "${DASHBOARD_SECONDS:-$((${QUICK:-0} ? 2 : 30))}")
figure() { jq "$1" <<<"$result"; }
report "frames from the server, a second" "$(figure .receivedPerSecond)" "goal: 10"
report "frames drawn, a second" "$(figure .drawnPerSecond)"
report "script, ms a drawn frame" "$(figure .scriptMsPerDrawn)" "goal: under 8"
report "script, ms a frame from the server" "$(figure .scriptMsPerReceived)" "goal: under 4"
report "all traffic, bytes an agent and frame" "$(figure .bytesPerAgent)" "goal: under 12"
report "heap at the start, MiB" "$(figure .heapMibAtStart)"
report "heap at the end over the start" "$(figure '.heapMibAtEnd / .heapMibAtStart')" "goal: about 1"
