/* What requests and streams share: the server's address, libcurl's settings, errors and retries. */
#pragma once

#include <curl/curl.h>
#include <jansson.h>

#include "muster/client.h"
#include "text.h"

struct MusterClient {
    char *url, *token;
    double retry_seconds;
    CURL *curl;
    Text reply;
};

/* Sets what every request needs. `path` starts with a slash. */
bool muster_http_prepare(CURL *curl, const MusterClient *client, const char *path);
/* Returns "/v1/worlds/" with the escaped id and the suffix, as a text to free, or NULL if memory runs out. */
char *muster_http_world_path(const char *world, const char *suffix);

/* Tells whether a request that ended like this may work when it is sent again. */
bool muster_http_is_passing(CURLcode result, long code);
/* Returns the seconds to wait after this many failures in a row. */
double muster_http_backoff(int32_t failures);
double muster_http_now(void);

/* Each of these returns false. The first explains a request that had that result, status and reply. */
bool muster_http_fail(MusterClientError *error, const MusterClient *client, CURLcode result, long code,
                      const char *reply);
bool muster_client_fail(MusterClientError *error, int32_t code, const char *status, const char *message);
bool muster_client_fail_memory(MusterClientError *error);
