# shellcheck shell=bash
# 2,000 agents of 100 radii, from 0.3 to 1.8 m, set out across a city of 2,025 houses, against agents of one radius.
army() { # JQ_RADIUS
    city "city_of_shapes(45) | reduce range(100) as \$i (.;
        .archetypes[\"a\(\$i)\"].collider.radius = $1 | walkers(20; [0, 0, 180, 720]; 540; 0)
        | .spawns[-1].archetype = \"a\(\$i)\")"
}

# shellcheck disable=SC2016 # It is jq's variable.
compare "at most 3" "100 radii, ms" "ticks_ms $(army '0.3 + $i * 0.015') 20" "one radius, ms" "ticks_ms $(army 0.5) 20"
