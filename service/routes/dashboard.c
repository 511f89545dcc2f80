#include "service/routes/table.h"

static void refuse(Call *call) {
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "this route is not built yet");
    call_finish(call);
}

const Route dashboard_route = {{"GET", "/", "getDashboard", "Server", .summary = "Not built yet"}, .handle = refuse};

const Route dashboard_file_route = {{"GET", "/assets/{file}", "getDashboardFile", "Server", .summary = "Not built yet"},
                                    .handle = refuse};
