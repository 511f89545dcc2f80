# shellcheck shell=bash
# The brawl with a few giants or snipers.
few='count: 100, formation: "SCATTER"'
for kind in 'giants {collider: {radius: 10, mass: 400}, health: {locked: true}}' \
    'snipers {trace: {radius: 200, sortMode: "FARTHEST"}, attack: {range: 200}, health: {locked: true}}'; do
    mixed=$(scenario brawl-100k ".archetypes.few = ${kind#* } | .spawns += [{archetype: \"few\", team: 2, $few}]")
    compare_with_floor "at most 1.1" "with 100 ${kind%% *}, ns an agent-step" "muster_ns $mixed 200 1"
done
