/* This header is private to api/events. */
#pragma once

#include "api/support/buffer.h"
#include "muster/events.h"

void api_write_fx_event(ApiBuffer *buffer, int32_t tick, const MusterFxEvent *event);
