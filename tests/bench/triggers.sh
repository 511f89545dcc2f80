# shellcheck shell=bash
# The brawl with 100 triggers. Their zones tile the field, and each counts a team in its own in every tick.
# shellcheck disable=SC2016 # It is jq's variable.
watched=$(scenario brawl-100k '
    (.size[0] / 10) as $side
    | .counters = {points: 0}
    | .zones = ([range(100) | {key: "z\(.)", value: {rect: [. % 10, (. / 10 | floor)] | (. + map(. + 1)) | map(. * $side)}}]
        | from_entries)
    | .triggers = [range(100) | {repeat: 0, when: {count: {zone: "z\(.)", teams: [. % 2]}, atLeast: 500},
        do: [{add: {counter: "points", team: (. % 2)}}]}]')
compare_with_floor "at most 1.2" "with 100 triggers over zones, ns" "muster_ns $watched 200 1"
