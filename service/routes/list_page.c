/* Writes the pages of lists, and makes and parses their tokens. */
#include "service/routes/list_page.h"

#include "service/protocol/fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TOKEN_PREFIX "after_"
enum { DEFAULT_PAGE_SIZE = 1000, LARGEST_PAGE_SIZE = 10000 };

static const MusterField fields[] = {
    {FIELD_INT(PageQuery, page_size, "pageSize", DEFAULT_PAGE_SIZE, 0, INT32_MAX),
     .help = "A page has 10,000 at most."},
    {FIELD_TEXT(PageQuery, page_token, "pageToken", 128), .help = "The nextPageToken of the page before."},
};
const MusterSchema page_query_schema = {SCHEMA_OF("PageQuery", PageQuery, fields)};

ListPage list_page_begin(Reply *reply, const char *key, const PageQuery *query) {
    api_buffer_printf(&reply->body, "{\"%s\":[", key);
    int32_t size = query->page_size == 0 ? DEFAULT_PAGE_SIZE : query->page_size;
    return (ListPage){reply, .room = size < LARGEST_PAGE_SIZE ? size : LARGEST_PAGE_SIZE};
}

void list_page_add(ListPage *page, json_t *item) {
    ApiBuffer *body = &page->reply->body;
    if (page->count++ > 0) api_buffer_append(body, ",", 1);
    api_json_write(body, item, API_JSON_COMPACT);
    json_decref(item);
    page->room--;
}

void list_page_end(ListPage *page, const char *last) {
    if (last) api_buffer_printf(&page->reply->body, "],\"nextPageToken\":\"" TOKEN_PREFIX "%s\"}", last);
    if (!last) api_buffer_append_text(&page->reply->body, "]}");
}

void list_page_end_at_number(ListPage *page, bool has_more, int64_t last) {
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, last);
    list_page_end(page, has_more ? text : NULL);
}

static bool refuse_token(Reply *reply) {
    return reply_fail(reply, STATUS_INVALID_ARGUMENT, "pageToken",
                      "is not one that this list gave; start again without it");
}

bool list_page_start_name(const PageQuery *query, const char **after, Reply *reply) {
    *after = "";
    if (!query->page_token) return true;
    if (strncmp(query->page_token, TOKEN_PREFIX, strlen(TOKEN_PREFIX)) != 0) return refuse_token(reply);
    *after = query->page_token + strlen(TOKEN_PREFIX);
    return **after || refuse_token(reply);
}

bool list_page_start_number(const PageQuery *query, int64_t most, int64_t *after, Reply *reply) {
    const char *text;
    if (!list_page_start_name(query, &text, reply)) return false;
    *after = *text ? strtoll(text, NULL, 10) : -1;
    return (strspn(text, "0123456789") == strlen(text) && *after <= most) || refuse_token(reply);
}
