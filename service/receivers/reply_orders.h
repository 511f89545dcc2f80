/* The orders that a webhook's reply may carry. Each function leaves why it rejected them in `rejection`. */
#pragma once

#include "service/receivers/batch.h"

/* Any reply but a JSON object with `orders` has none, and leaves the command as it is: empty. */
void reply_orders_read(const ApiBuffer *body, MusterCommand *orders, MusterError *rejection);
/* On the world's turn. */
void reply_orders_apply(MusterCommand *orders, const Batch *batch, MusterError *rejection);
