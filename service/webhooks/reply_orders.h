/* The orders that a webhook's reply may carry. Each function leaves why it rejected them in `rejection`. */
#pragma once

#include "service/webhooks/batch.h"

enum { MOST_SHOWN_REJECTIONS = 32 };

/* What became of a reply's orders, all together. */
typedef struct {
    bool is_known;
    int32_t applied, rejected_count;
    MusterRejection rejected[MOST_SHOWN_REJECTIONS]; /* The first. */
} ReplyResult;

/* Fills an empty command. A reply that is no JSON object has no orders, and one that is rejected leaves none. */
void reply_orders_read(const ApiBuffer *body, MusterCommand *orders, MusterError *rejection);
/* On the world's turn. It sets `result` if there were orders, and the world took them. */
void reply_orders_apply(MusterCommand *orders, const Batch *batch, ReplyResult *result, MusterError *rejection);
/* An OrderResult, or null. */
json_t *reply_result_view(const ReplyResult *result);
