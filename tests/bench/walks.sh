# shellcheck shell=bash
# Lone walkers do the tasks of the Moving AI maps in the folder MAPS, each of which has its .map.scen beside it.
: "${scratch:?}" "${shrink:?}"
[[ -n ${MAPS:-} ]] || echo "  not measured: set MAPS to a folder of .map and .map.scen files"
for map in ${MAPS:+"$MAPS"/*.map}; do
    build/muster map "$map" | jq '{map: ., archetypes: {default: {collider: {radius: 0.4}}}}' >"$scratch/map"
    walks=$(build/tests/bench/walks "$scratch/map" "$map.scen" $((200 / shrink)))
    report "$(basename "$map"), of the optimum" "$(jq .mean <<<"$walks")" \
        "worst $(jq .worst <<<"$walks"); goal: at most 1.05, and none over 1.25"
done
