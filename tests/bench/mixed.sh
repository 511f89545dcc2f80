# shellcheck shell=bash
# What a few giants or snipers add to the brawl.
plain=$(scenario brawl-100k)
few='count: 100, formation: "SCATTER"'
for kind in 'giants {collider: {radius: 10, mass: 400}, health: {locked: true}}' \
    'snipers {trace: {radius: 200, sortMode: "FARTHEST"}, attack: {range: 200}, health: {locked: true}}'; do
    mixed=$(scenario brawl-100k ".archetypes.few = ${kind#* } | .spawns += [{archetype: \"few\", team: 2, $few}]")
    compare "near 1" "with 100 ${kind%% *}, ns an agent-step" "muster_ns $mixed 200 1" \
        "with none, ns an agent-step" "muster_ns $plain 200 1"
done
