/* Serves the dashboard's files, which need no token. */
#include "service/dashboard/files.h"
#include "service/routes/call.h"

#include <string.h>

static const char *const page_headers[] = {
    "Content-Security-Policy",
    ("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    "Referrer-Policy",
    "no-referrer",
    NULL,
};

static const char absent_page[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Muster</title>\n<h1>Muster is running</h1>\n"
    "<p>This build has no dashboard. To get it, use <code>scripts/run</code>. Or, with Node 18 or later, run\n"
    "<code>scripts/build-dashboard</code> and then build the server again.</p>\n"
    "<p>The API is all here: see <a href=\"openapi.json\">openapi.json</a>.</p>\n";

static const char *media_type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < MUSTER_COUNT_OF(types); i++) {
        if (strcmp(extension, types[i][0]) == 0) return types[i][1];
    }
    return BINARY_MEDIA_TYPE;
}

static const DashboardFile *find_file(const char *name) {
    for (const DashboardFile *file = dashboard_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) return file;
    }
    return NULL;
}

static void reply_with_file(Reply *reply, const DashboardFile *file) {
    reply->media_type = media_type_of(file->name);
    reply->headers = page_headers;
    api_buffer_append(&reply->body, file->bytes, file->size);
}

static void answer_page(RouteCall *call) {
    static const DashboardFile absent = {"absent.html", absent_page, sizeof absent_page - 1};
    const DashboardFile *page = find_file("index.html");
    reply_with_file(&call->job.reply, page ? page : &absent);
    call_finish(call);
}

static const Route dashboard_route = {
    {"GET", "/", "getDashboard", "Server", "The dashboard", .reply_media_type = "text/html"},
    ROLE_ANYONE,
    .handle = answer_page,
};

static void answer_file(RouteCall *call) {
    const DashboardFile *file = find_file(call->item_name);
    if (file) {
        reply_with_file(&call->job.reply, file);
    } else {
        reply_fail(&call->job.reply, STATUS_NOT_FOUND, "file", "is not one of the dashboard's; the page is at /");
    }
    call_finish(call);
}

static const Route dashboard_file_route = {
    {"GET", "/assets/{file}", "getDashboardFile", "Server", "A file of the dashboard",
     "reference.html is a page that shows this document.", .reply_media_type = "*/*"},
    ROLE_ANYONE,
    .handle = answer_file,
};

const RouteList dashboard_routes = {&dashboard_route, &dashboard_file_route, NULL};
