/* Most changes of bytes only break the syntax. So half the time, a value is swapped for one from the edge of a range.
 */
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double edges[] = {0,    -1,  1,    2,     1e-30, 1e-6, 0.001,      0.01,        0.5,
                               15,   240, 360,  1000,  10000, 1e6,  16384,      32768,       -32768,
                               -1e6, 1e9, 1e20, 1e300, 255,   1e8,  2147483647, -2147483648, 999999999};

static double pick_edge(unsigned *seed) {
    return edges[(size_t)rand_r(seed) % MUSTER_COUNT_OF(edges)];
}

static bool is_of_number(uint8_t letter) {
    return isdigit(letter) || letter == '.' || letter == '-';
}

static size_t swap_written_number(uint8_t *bytes, size_t size, size_t capacity, unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size;
    while (start < size && !isdigit(bytes[start])) start++;
    if (start == size) return LLVMFuzzerMutate(bytes, size, capacity);
    size_t end = start;
    while (start > 0 && is_of_number(bytes[start - 1])) start--;
    while (end < size && is_of_number(bytes[end])) end++;
    char text[32];
    size_t length = (size_t)snprintf(text, sizeof text, "%.12g", pick_edge(seed));
    if (size - (end - start) + length > capacity) return size;
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, text, length);
    return size - (end - start) + length;
}

/* Most of a snapshot is names, each after its length. Returns where the next one ends, and its values begin. */
static size_t skip_to_values(const uint8_t *bytes, size_t size, size_t from) {
    for (; from + sizeof(uint32_t) < size; from++) {
        uint32_t length;
        memcpy(&length, bytes + from, sizeof length);
        if (length > 0 && length < 32 && islower(bytes[from + sizeof length])) return from + sizeof length + length;
    }
    return size;
}

/* In place, since a snapshot's parts have lengths. A setting follows its name, and a column's cells a byte of type. */
static void swap_binary_number(uint8_t *bytes, size_t size, unsigned *seed) {
    size_t offset = skip_to_values(bytes, size, (size_t)rand_r(seed) % size);
    if (rand_r(seed) % 4) offset += 1 + sizeof(int32_t) * (size_t)(rand_r(seed) % 8);
    uint8_t *place = bytes + offset % (size - sizeof(double));
    double edge = pick_edge(seed), bounded = fmin(edge, INT32_MAX);
    switch (rand_r(seed) % 4) {
    case 0: memcpy(place, &edge, sizeof edge); break;
    case 1: memcpy(place, &(float){(float)bounded}, sizeof(float)); break;
    case 2: memcpy(place, &(int32_t){(int32_t)bounded}, sizeof(int32_t)); break;
    default: *place = (uint8_t)(rand_r(seed) % 8);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    if (size <= sizeof(double) || rand_r(&seed) % 2) return LLVMFuzzerMutate(bytes, size, capacity);
    if (!muster_is_snapshot(bytes, size)) return swap_written_number(bytes, size, capacity, &seed);
    swap_binary_number(bytes, size, &seed);
    return size;
}
