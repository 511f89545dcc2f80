#include "service/routes/table.h"

static void refuse(Call *call) {
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "this route is not built yet");
    call_finish(call);
}

const Route batch_step_route = {{"POST", "/v1/worlds:batchStep", "batchStep", "Server", .summary = "Not built yet"},
                                .handle = refuse};
