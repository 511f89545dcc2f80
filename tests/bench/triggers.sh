# shellcheck shell=bash
# What 100 triggers add to the brawl. Their zones tile the field, and each counts a team in its own in every tick.
plain=$(scenario brawl-100k)
# shellcheck disable=SC2016 # It is jq's variable.
watched=$(scenario brawl-100k '
    (.size[0] / 10) as $side
    | .counters = {points: 0}
    | .zones = ([range(100) | {key: "z\(.)", value: {rect: [. % 10, (. / 10 | floor)] | (. + map(. + 1)) | map(. * $side)}}]
        | from_entries)
    | .triggers = [range(100) | {repeat: 0, when: {count: {zone: "z\(.)", teams: [. % 2]}, atLeast: 500},
        do: [{add: {counter: "points", team: (. % 2)}}]}]')
compare "at most 1.1" "with 100 triggers over zones, ns" "muster_ns $watched 200 1" \
    "with none, ns an agent-step" "muster_ns $plain 200 1"
