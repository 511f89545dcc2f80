/* Lists are returned a page at a time. A page token names the last item that was returned, so a list that changes
 * between pages skips and repeats nothing. */
#pragma once

#include "muster/schema.h"
#include "service/protocol/reply.h"

typedef struct {
    int32_t page_size;
    char *page_token;
} PageQuery;

extern const MusterSchema page_query_schema;

#define NEXT_PAGE_TOKEN_MEMBER "nextPageToken", API_TEXT, API_OPTIONAL, .help = "Absent on the last page."

/* A page that is being written. Items are encoded one by one, so that only one is in memory as a jansson value. */
typedef struct {
    Reply *reply;
    int32_t room, count; /* How many more items fit, and how many have been added. */
} ListPage;

/* Starts a page in the reply's body, as a list under `key`. */
ListPage list_page_begin(Reply *reply, const char *key, const PageQuery *query);
/* Appends `item`, and releases it. A NULL item means that memory ran out. */
void list_page_add(ListPage *page, json_t *item);
/* Ends the page. `last` names its last item, or is NULL when no more pages follow. */
void list_page_end(ListPage *page, const char *last);
void list_page_end_at_number(ListPage *page, bool has_more, int64_t last);

/* These read the item that the page token names, which is "" or -1 on the first page. They return false with the reason
 * in `reply`. */
bool list_page_start_name(const PageQuery *query, const char **after, Reply *reply);
bool list_page_start_number(const PageQuery *query, int64_t most, int64_t *after, Reply *reply);
