/* A reply is the status, headers and body that answer a request. It is a plain value, so code can build one without
 * knowing which connection will carry it. */
#pragma once

#include "api/json/json.h"

/* The outcomes of a request, in the order of their HTTP codes. */
typedef enum {
    STATUS_OK,
    STATUS_NO_CONTENT,
    STATUS_REDIRECT,
    STATUS_INVALID_ARGUMENT,
    STATUS_FAILED_PRECONDITION,
    STATUS_UNAUTHENTICATED,
    STATUS_PERMISSION_DENIED,
    STATUS_NOT_FOUND,
    STATUS_WRONG_METHOD,
    STATUS_TIMED_OUT,
    STATUS_ALREADY_EXISTS,
    STATUS_ABORTED,
    STATUS_TOO_LARGE,
    STATUS_EXHAUSTED,
    STATUS_UNAVAILABLE,
    STATUS_COUNT,
} Status;

/* A zeroed reply is a success that has no body yet. */
typedef struct {
    Status status;
    ApiBuffer body;
    const char *media_type;  /* The Content-Type, or NULL for JSON. */
    const char *header_name; /* The name of one more header, whose value is `header_value`, or NULL. */
    char header_value[96];
    char *location; /* The URL that a redirect points to. The reply owns it. */
    /* Constant headers, as alternating names and values that end in NULL. A Cache-Control among them replaces
     * `no-store`. */
    const char *const *headers;
} Reply;

unsigned status_http_code(Status status);

/* Makes `json` the body, and releases it. A NULL `json` means that memory ran out, and makes that the reply. */
void reply_json(Reply *reply, json_t *json);

/* Each function from here to reply_redirect replaces the reply with an error. It returns false, so that a check can end
 * in `return reply_fail(...)`. */
bool reply_fail(Reply *reply, Status status, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Reports an error in the request itself. A limit that is exceeded gives a 413. */
bool reply_bad_input(Reply *reply, const MusterError *error);
/* Reports that a world refused the request. A limit that is exceeded gives a 429. */
bool reply_refusal(Reply *reply, const MusterError *error);
bool reply_no_memory(Reply *reply);
bool reply_shutting_down(Reply *reply);
/* Refuses a request that has the requestId of an earlier one, but is no retry of it. */
bool reply_request_id_reused(Reply *reply);
/* Replies with a 307 to `origin`, such as "http://10.0.0.7:8080", followed by `target`, such as
 * "/v1/worlds?pageSize=5". */
bool reply_redirect(Reply *reply, const char *origin, const char *target);

/* Replaces each byte that is not valid UTF-8 with '?'. A message may quote a path or a header, or have been truncated
 * within a character. */
void replace_invalid_utf8(char *text);

/* Reads the message out of an error's body, which may come from this server or from another. */
void reply_to_error(const ApiBuffer *body, MusterError *error);

void reply_free(Reply *reply);
