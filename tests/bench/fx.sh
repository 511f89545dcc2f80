# shellcheck shell=bash
# The brawl with an attached FX host on every agent, in each interpolation mode.
for mode in GPU CPU; do
    host="{subTypeIndex: 1, attached: true, lifeSpan: -1, interpMode: \"$mode\", transform: {translation: [0.5, 0, 1]}}"
    hosted=$(scenario brawl-100k ".archetypes.brawler.appear.fx = [$host]")
    compare_with_floor "at most 1.5" "with $mode hosts, ns an agent-step" "muster_ns $hosted 200 1"
done
