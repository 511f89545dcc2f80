/* The answer to a request, made before anyone knows which connection will carry it. */
#pragma once

#include "api/json/json.h"

/* In the order of their HTTP codes. */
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

/* All zero is a success that has no body yet. */
typedef struct {
    Status status;
    ApiBuffer body;
    const char *media_type;  /* NULL for JSON. */
    const char *header_name; /* One more header, or NULL. */
    char header_value[96];
    char *location; /* Of a redirect. The reply owns it. */
    /* Constant headers: names and values by turns, and then NULL. A Cache-Control among them replaces `no-store`. */
    const char *const *headers;
} Reply;

unsigned status_http_code(Status status);

/* Takes over `json`. NULL stands for a lack of memory. */
void reply_json(Reply *reply, json_t *json);

/* Each replaces what the reply held, and returns false so that a check can end in `return reply_fail(...)`. */
bool reply_fail(Reply *reply, Status status, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* A limit that the request passes by itself is a 413. */
bool reply_bad_input(Reply *reply, const MusterError *error);
/* A limit that a world has no room under is a 429. */
bool reply_refusal(Reply *reply, const MusterError *error);
bool reply_no_memory(Reply *reply);
bool reply_shutting_down(Reply *reply);
/* A 307 to `origin`, such as "http://10.0.0.7:8080", followed by `target`, such as "/v1/worlds?pageSize=5". */
bool reply_redirect(Reply *reply, const char *origin, const char *target);

/* Replaces what is not UTF-8: a message may quote a path or a header, or have been cut within a character. */
void mend_text(char *text);

/* Reads back the message of an error's body, this server's or another's. */
void reply_to_error(const ApiBuffer *body, MusterError *error);

void reply_free(Reply *reply);
