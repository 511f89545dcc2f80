#include "service/routes/table.h"

static void refuse(Call *call) {
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "this route is not built yet");
    call_finish(call);
}

const Route create_matchup_route = {{"POST", "/v1/matchups", "createMatchup", "Server", .summary = "Not built yet"},
                                    .handle = refuse};

const Route get_matchup_route = {
    {"GET", "/v1/matchups/{matchupId}", "getMatchup", "Server", .summary = "Not built yet"}, .handle = refuse};

const Route cancel_matchup_route = {
    {"POST", "/v1/matchups/{matchupId}:cancel", "cancelMatchup", "Server", .summary = "Not built yet"},
    .handle = refuse};
