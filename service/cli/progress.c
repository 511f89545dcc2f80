/* Redraws the progress bar in place, ten times a second at most. */
#include "service/cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "service/platform/clock.h"

#define REDRAW_SECONDS 0.1

Progress progress_start(int32_t total, bool is_wanted) {
    return (Progress){.is_enabled = is_wanted && isatty(STDERR_FILENO),
                      .total = total,
                      .next_draw_seconds = clock_now_seconds() + REDRAW_SECONDS};
}

void progress_draw(Progress *progress, int32_t done, const char *caption_format, ...) {
    static const char full[] = "##############################";
    if (!progress->is_enabled || clock_now_seconds() < progress->next_draw_seconds) return;
    progress->next_draw_seconds = clock_now_seconds() + REDRAW_SECONDS;
    progress->is_showing = true;
    int width = sizeof full - 1, filled = (int)((int64_t)width * done / progress->total);
    char caption[80];
    va_list arguments;
    va_start(arguments, caption_format);
    vsnprintf(caption, sizeof caption, caption_format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r[%-*.*s] %s\033[K", width, filled, full, caption);
}

void progress_update(Progress *progress, int32_t tick, int32_t living_count) {
    progress_draw(progress, tick, "tick %d of %d, %d alive", tick, progress->total, living_count);
}

void progress_finish(Progress *progress) {
    if (progress->is_showing) fputs("\r\033[K", stderr);
    progress->is_showing = false;
}
