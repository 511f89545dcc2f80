# shellcheck shell=bash
# One order sends 2,000 agents in formation across a city of 2,025 houses. The time is that of their first second.
order() { # PLOTS_A_SIDE RULES
    city "city_of_shapes($1) | .rules = $2 | .size[0] as \$side
        | walkers(2000; [0, 0, \$side / 4, \$side]; \$side * 3 / 4; 0)"
}

now=$(order 45 2)
compare "at least 100" "rules 1, ms" "ticks_ms $(order 45 1) 20" "rules 2, ms" "ticks_ms $now 20"
compare "at most 10" "20,164 houses, ms" "ticks_ms $(order 142 2) 20" "2,025 houses, ms" "ticks_ms $now 20"
