/* Searches, unites and subtracts sorted lists of id ranges. */
#include "service/runner/id_ranges.h"

#include "muster/bisect.h"

#include <stdlib.h>

bool id_ranges_append(IdRanges *set, IdRange range) {
    IdRange *tail = set->count > 0 ? &set->items[set->count - 1] : NULL;
    if (!tail || range.first - 1 > tail->last) return ARRAY_PUSH(set, range);
    if (range.last > tail->last) tail->last = range.last;
    return true;
}

bool id_ranges_hold(const IdRange *ranges, int32_t count, int32_t id) {
    int32_t place = MUSTER_BISECT(i, 0, count, ranges[i].last < id);
    return place < count && ranges[place].first <= id;
}

static void unite(IdRanges *result, const IdRanges *set, const IdRange *ranges, int32_t count) {
    for (int32_t old = 0, added = 0; old < set->count || added < count;) {
        bool takes_old = added == count || (old < set->count && set->items[old].first < ranges[added].first);
        id_ranges_append(result, takes_old ? set->items[old++] : ranges[added++]);
    }
}

static void subtract(IdRanges *result, const IdRanges *set, const IdRange *holes, int32_t count) {
    for (int32_t i = 0, hole = 0; i < set->count; i++) {
        int64_t first = set->items[i].first, last = set->items[i].last;
        for (; hole < count && holes[hole].first <= last; hole++) {
            if (holes[hole].first > first) id_ranges_append(result, (IdRange){(int32_t)first, holes[hole].first - 1});
            if (holes[hole].last >= first) first = (int64_t)holes[hole].last + 1;
            if (holes[hole].last > last) break; /* The hole may reach into the next range too. */
        }
        if (first <= last) id_ranges_append(result, (IdRange){(int32_t)first, (int32_t)last});
    }
}

bool id_ranges_change(IdRanges *set, const IdRange *ranges, int32_t count, bool adds) {
    IdRanges result = {0};
    if (!ARRAY_RESERVE_MORE(&result, set->count + count)) return false;
    (adds ? unite : subtract)(&result, set, ranges, count);
    free(set->items);
    *set = result;
    return true;
}
