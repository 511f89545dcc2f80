/* Records and looks up owners in the cluster's directory. Outside a cluster there is nothing to do. */
#include "service/routes/ownership.h"

#include "service/cluster/directory.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[REQUEST_ID_SIZE + 16];
} DirectoryName;

static DirectoryName name_of(const char *kind, int64_t id) {
    DirectoryName name;
    snprintf(name.text, sizeof name.text, "%s %" PRId64, kind, id);
    return name;
}

bool call_claim_request_id(RouteCall *call) {
    if (!call->service->cluster || !call->request_id[0]) return true;
    DirectoryName name;
    char url[REPLICA_URL_SIZE];
    snprintf(name.text, sizeof name.text, "request %s", call->request_id);
    return directory_claim_name(call->service->cluster, name.text, url, &call->job.reply) &&
           (!url[0] || reply_redirect(&call->job.reply, url, exchange_target(call->exchange)));
}

bool call_claim_ownership(RouteCall *call, const char *kind, int64_t id) {
    char url[REPLICA_URL_SIZE];
    return !call->service->cluster ||
           directory_claim_name(call->service->cluster, name_of(kind, id).text, url, &call->job.reply);
}

static void redirect_to_owner(RouteCall *call) {
    char url[REPLICA_URL_SIZE];
    DirectoryName name = name_of(call->item_kind, call->item_id);
    if (directory_find_owner(call->service->cluster, name.text, url, &call->job.reply) && url[0])
        reply_redirect(&call->job.reply, url, exchange_target(call->exchange));
    call_finish(call);
}

void call_finish_or_redirect(RouteCall *call, const char *kind) {
    call->item_kind = kind;
    if (call->service->cluster && call->job.reply.status == STATUS_NOT_FOUND) {
        call_later(call, call->service->cluster->lookup_scheduler, redirect_to_owner);
    } else {
        call_finish(call);
    }
}
