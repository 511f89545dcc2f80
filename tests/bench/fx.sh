# shellcheck shell=bash
# What an attached FX host on every agent adds to the brawl, in each interpolation mode.
plain=$(scenario brawl-100k)
for mode in GPU CPU; do
    host="{subTypeIndex: 1, attached: true, lifeSpan: -1, interpMode: \"$mode\", transform: {translation: [0.5, 0, 1]}}"
    hosted=$(scenario brawl-100k ".archetypes.brawler.appear.fx = [$host]")
    compare "at most 1.4" "with $mode hosts, ns an agent-step" "muster_ns $hosted 200 1" \
        "with none, ns an agent-step" "muster_ns $plain 200 1"
done
