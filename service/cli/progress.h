/* Draws a progress bar on standard error. It shows only on a terminal, and only once the work has taken a moment. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_enabled, is_showing;
    int32_t total;
    double next_draw_seconds;
} Progress;

Progress progress_start(int32_t total, bool is_wanted);
void progress_draw(Progress *progress, int32_t done, const char *caption_format, ...)
    __attribute__((format(printf, 3, 4)));
/* Draws the bar for a run whose total is its last tick. */
void progress_update(Progress *progress, int32_t tick, int32_t living_count);
/* Erases the bar. */
void progress_finish(Progress *progress);
