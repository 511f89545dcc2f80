/* One libcurl transfer, as both plain requests and open ones use it. */
#pragma once

#include "harness.h"

typedef struct {
    Server *server;
    CURL *handle;
    struct curl_slist *sent_headers;
    ApiBuffer body, headers;
} Transfer;

/* `header` may be NULL. */
void transfer_prepare(Transfer *transfer, const char *method, const char *path, ApiBuffer body, const char *header);
Response transfer_finish(Transfer *transfer, bool is_whole);
ApiBuffer requote(Server *server, const char *body);
