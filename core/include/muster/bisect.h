/* Binary search over any sorted sequence, with the comparison written as an expression. */
#pragma once

#include <stdint.h>

/* Gives the first `index` from `from` up to `to` for which the expression `is_before` is false, or `to` if there is
 * none. The expression must be true for all earlier indices, and for no later one. */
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
