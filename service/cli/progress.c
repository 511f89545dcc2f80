#include "service/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "service/support/clock.h"

#define REDRAW_SECONDS 0.1

Progress progress_start(int32_t last_tick, bool is_wanted) {
    return (Progress){.is_enabled = is_wanted && isatty(STDERR_FILENO),
                      .last_tick = last_tick,
                      .next_draw_seconds = clock_now_seconds() + REDRAW_SECONDS};
}

void progress_update(Progress *progress, int32_t tick, int32_t living_count) {
    static const char full[] = "##############################";
    if (!progress->is_enabled || clock_now_seconds() < progress->next_draw_seconds) return;
    progress->next_draw_seconds = clock_now_seconds() + REDRAW_SECONDS;
    progress->is_showing = true;
    int width = sizeof full - 1, filled = (int)((int64_t)width * tick / progress->last_tick);
    fprintf(stderr, "\r[%-*.*s] tick %d of %d, %d alive\033[K", width, filled, full, tick, progress->last_tick,
            living_count);
}

void progress_finish(Progress *progress) {
    if (progress->is_showing) fputs("\r\033[K", stderr);
    progress->is_showing = false;
}
