# shellcheck shell=bash
# A wall goes up and down in the way of ten walkers. The time is that of an edit and the tick in which they plan anew.
works() { # PLOTS_A_SIDE
    city "city_of_cells($1) | walkers(10; [0, 0, 16, 16]; 96; 96)"
}

small=$(works 8) large=$(works 128)
compare "near 1" "4 x 4 cells of 2,048 x 2,048, us" "build/tests/bench/edits $large 4" \
    "4 x 4 cells of 128 x 128, us" "build/tests/bench/edits $small 4"
compare "at most 256" "64 x 64 cells of 2,048 x 2,048, us" "build/tests/bench/edits $large 64" \
    "4 x 4 cells of 2,048 x 2,048, us" "build/tests/bench/edits $large 4"
