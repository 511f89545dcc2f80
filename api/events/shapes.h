/* These shapes describe the JSON of events, for the OpenAPI document. */
#pragma once

#include "api/json/shapes.h"

/* This shape is any one event that writer.h writes. Its variants are told apart by their `type`. */
extern const ApiShape api_event_shape;

/* Views contain these objects too. */
extern const ApiShape api_outcome_shape, api_statistics_shape, api_fx_placement_shape;
