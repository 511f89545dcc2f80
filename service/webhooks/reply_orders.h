/* Reads and applies the orders that a webhook's reply may carry. When a function rejects the orders, it leaves the
 * reason in `rejection`. */
#pragma once

#include "service/webhooks/batch.h"

enum { MAX_SHOWN_REJECTIONS = 32 };

/* The combined result of all the orders in a reply. */
typedef struct {
    bool is_known;
    int32_t applied, rejected_count;
    MusterRejection rejected[MAX_SHOWN_REJECTIONS]; /* The first agents that were rejected. */
} ReplyResult;

/* Decodes a reply's orders into an empty command. The command stays empty when the reply is no JSON object, or is
 * rejected. */
void reply_orders_read(const ApiBuffer *body, MusterCommand *orders, MusterError *rejection);
/* Applies the orders, on the world's turn. It sets `result` if there were orders and the world accepted them. */
void reply_orders_apply(MusterCommand *orders, const WebhookBatch *batch, ReplyResult *result, MusterError *rejection);
/* Returns the API's OrderResult, or a JSON null when no result is known. */
json_t *reply_result_view(const ReplyResult *result);
