/* Binary search over anything that is in order. */
#pragma once

#include <stdint.h>

/* The first `index` from `from` up to `to` for which the expression `is_before` is false, or `to` if there is none. It
 * must be true of all earlier ones, and of no later one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is a name. */
#define MUSTER_BISECT(index, from, to, is_before)                                                                      \
    ({                                                                                                                 \
        int32_t bisect_low = (from), bisect_high = (to);                                                               \
        while (bisect_low < bisect_high) {                                                                             \
            int32_t index = bisect_low + (bisect_high - bisect_low) / 2;                                               \
            if (is_before) {                                                                                           \
                bisect_low = index + 1;                                                                                \
            } else {                                                                                                   \
                bisect_high = index;                                                                                   \
            }                                                                                                          \
        }                                                                                                              \
        bisect_low;                                                                                                    \
    })
/* NOLINTEND(bugprone-macro-parentheses) */
