/* Implements the route that returns a world's report, as JSON or as one table of CSV. */
#include "api/views/report.h"
#include "service/routes/state_copy.h"
#include "service/routes/viewpoint.h"

#define CSV_MEDIA_TYPE "text/csv; charset=utf-8"

typedef struct {
    MomentQuery moment;
    int32_t format, table;
} ReportQuery;

enum { FORMAT_JSON, FORMAT_CSV };
static const MusterEnum formats = {(const char *const[]){"JSON", "CSV"}, 2};
static const MusterField fields[] = {
    {FIELD(ReportQuery, format, "format", MUSTER_FIELD_ENUM), .names = &formats, .help = "CSV gives one table."},
    {FIELD(ReportQuery, table, "table", MUSTER_FIELD_ENUM), .names = &api_report_table_names,
     .help = "Which, for CSV."},
    {FIELDS_OF(ReportQuery, moment, moment_query_schema)},
};
static const MusterSchema schema = {SCHEMA_OF("ReportQuery", ReportQuery, fields)};

static void read_report(RouteCall *call, const ApiViewpoint *viewpoint) {
    const ReportQuery *query = call->query;
    Reply *reply = &call->job.reply;
    json_t *report = api_viewpoint_view_report(viewpoint);
    if (!report || query->format == FORMAT_JSON) {
        call_answer(call, report);
        return;
    }
    reply->media_type = CSV_MEDIA_TYPE;
    api_write_report_csv(&reply->body, report, (ApiReportTable)query->table);
    json_decref(report);
    if (reply->body.failed) reply_no_memory(reply);
}

static const Route report_route = {
    {"GET", WORLD_PATH "/report", "getReport", "Games", "What has happened, by team and archetype",
     "It covers the whole battle, whatever events the archetypes raise.", .query = &schema, .reply = &api_report_shape,
     .other_reply_media_type = CSV_MEDIA_TYPE},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .run = viewpoint_read},
    .read = read_report,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = state_copy_read_viewpoint,
};

const RouteList report_routes = {&report_route, NULL};
