/* Order columns are a compact form of orders, for a bot that gives each of thousands of agents its own:
 *
 *     {"uniqueId": [1, 2, 3], "x": [5, 6.5, null], "y": [9, 9, null], "targetId": [-1, -1, 70]}
 *
 * Each column has one item for each `uniqueId`, or is a single value for all. An item of null means no value, and so
 * does a `targetId` or an `animIndex` of -1. A row with no `type` is a CAST if it has an ability, an ATTACK if it has a
 * target, a STEER if it has only a direction, and otherwise a MOVE_TO. Values that a row's type does not use are
 * ignored, so a bot may fill every column. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"
#include "api/support/buffer.h"
#include "muster/command.h"

extern const ApiShape api_order_columns_shape;

/* Appends an ordinary order for each row to a MUSTER_COMMAND_ORDER, which the caller must free even after a failure. An
 * error names its cell, as in `x[3]`. */
bool api_decode_order_columns(const json_t *json, MusterCommand *command, MusterError *error);

/* Appends the object of columns from which these orders were decoded, or one that means the same. There must be at
 * least one. */
void api_write_order_columns(ApiBuffer *buffer, const MusterGroupOrder *rows, int32_t count);
