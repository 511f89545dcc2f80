/* The file that `--report` writes. */
#pragma once

#include "api/views/report.h"

typedef struct {
    char *path;
    int32_t table; /* This is an ApiReportTable, or MUSTER_UNSET. */
} ReportFlags;

#define REPORT_FLAG(Type)                                                                                              \
    .name = "report", .kind = MUSTER_FIELD_TEXT, .flags = MUSTER_FIELD_OPTIONAL,                                       \
    .offset = offsetof(Type, report.path), .max = 4096, .unit = "FILE",                                                \
    .help = "Writes the battle's report there: as CSV if the name ends in .csv, and otherwise as JSON. With -, it "    \
            "goes to standard output."
#define REPORT_TABLE_FLAG(Type)                                                                                        \
    .name = "reportTable", .kind = MUSTER_FIELD_ENUM, .flags = MUSTER_FIELD_OPTIONAL,                                  \
    .offset = offsetof(Type, report.table), .names = &api_report_table_names,                                          \
    .help = "Writes this table of the report as CSV. Default for a .csv: archetypes."

/* Refuses, before the battle is run, a file that cannot be written or that is the input or the event log. */
bool report_file_check(const ReportFlags *flags, const char *input_path, const char *events_path, MusterError *error);
/* Does nothing when no report is wanted. */
bool report_file_write(const ReportFlags *flags, const MusterWorld *world, MusterError *error);
