/* Lists come a page at a time. A token names the last item given, so a list that changes skips and repeats nothing. */
#pragma once

#include "muster/schema.h"
#include "service/protocol/reply.h"

typedef struct {
    int32_t page_size;
    char *page_token;
} PageQuery;

extern const MusterSchema page_query_schema;

#define NEXT_PAGE_TOKEN_MEMBER "nextPageToken", API_TEXT, API_OPTIONAL, .help = "Absent on the last page."

/* Writes a page item by item, so that no more than one is held as jansson's values. */
typedef struct {
    Reply *reply;
    int32_t room, count;
} Page;

Page page_begin(Reply *reply, const char *key, const PageQuery *query);
/* Takes over `item`. */
void page_add(Page *page, json_t *item);
/* `last` names the last item, or is NULL when there are no more. */
void page_end(Page *page, const char *last);
void page_end_at_number(Page *page, bool has_more, int64_t last);

/* What the token names: "" or -1 on the first page. False with the reason in `reply`. */
bool page_start_name(const PageQuery *query, const char **after, Reply *reply);
bool page_start_number(const PageQuery *query, int64_t most, int64_t *after, Reply *reply);
