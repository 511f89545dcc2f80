/* This file shows FX hosts under fog. A host's real id counts all the hosts made before it, visible or not, so a seat
 * knows it by another id: a hash of its config and of where it was requested. Hosts that are alike in both are numbered
 * like a stack, so that each SPAWN takes the next number and each DESTROY frees the last. */
#include "api/viewpoint/viewpoint.h"

#include "muster/bisect.h"

#include <stdlib.h>
#include <string.h>

/* From its highest bit down, a seat's id for a host has 20 bits of hash, the bit that marks local hosts, 8 more bits of
 * hash, and the number. The ids of the host's components then still fit a double. */
#define NUMBER_BITS ((INT64_C(1) << 22) - 1)
#define HASH_BITS (((INT64_C(1) << 51) - 1) & ~MUSTER_LOCAL_HOST_BIT & ~NUMBER_BITS)

static int64_t base_id_of(const MusterFxHost *host) {
    uint32_t words[sizeof host->requested_at / sizeof(uint32_t)];
    memcpy(words, &host->requested_at, sizeof words);
    uint64_t hash = muster_fx_config_hash(host->config);
    for (size_t i = 0; i < MUSTER_COUNT_OF(words); i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 29;
    }
    return ((int64_t)(hash >> 1) & HASH_BITS) | (host->id & MUSTER_LOCAL_HOST_BIT);
}

static bool covers(const ApiViewpoint *viewpoint, const MusterPose *pose) {
    return muster_sight_covers(viewpoint->sight, pose->position[0], pose->position[1]);
}

/* A host is visible when its parent is. The last condition lets a seat see the end of a host whose parent, one of its
 * own agents, has just been recycled. */
static bool is_seen(const ApiViewpoint *viewpoint, const MusterFxEvent *event) {
    const MusterFxHost *host = &event->host;
    return api_viewpoint_sees(viewpoint, host->attach_to_id) || covers(viewpoint, &host->parent) ||
           (host->attach_to_id == host->owner_id && api_viewpoint_owns(viewpoint, event->base.team));
}

/* Removes from an event what the seat may not know. The host's id becomes its hash, and gets its number later. */
static void redact(const ApiViewpoint *viewpoint, MusterFxEvent *event) {
    MusterFxHost *host = &event->host;
    host->id = base_id_of(host);
    host->is_pooled = false;
    if (host->projectile_id) host->projectile_id = MUSTER_NOBODY;
    bool is_own = api_viewpoint_owns(viewpoint, event->base.team);
    if (!is_own && !covers(viewpoint, &host->requested_at)) host->requested_at = host->parent;
    if (!is_own && !api_viewpoint_sees(viewpoint, host->owner_id)) {
        host->owner_id = event->base.unique_id = MUSTER_NOBODY;
        event->base.team = MUSTER_NO_TEAM;
        event->base.archetype = MUSTER_NO_ARCHETYPE;
    }
}

/* Until a host has its number, `paired_fx_entity` holds its place in the list, which keeps this sort stable. */
static int compare_hosts(const void *left_event, const void *right_event) {
    const MusterFxHost *left = &((const MusterFxEvent *)left_event)->host;
    const MusterFxHost *right = &((const MusterFxEvent *)right_event)->host;
    if (left->id != right->id) return left->id < right->id ? -1 : 1;
    return (left->paired_fx_entity > right->paired_fx_entity) - (left->paired_fx_entity < right->paired_fx_entity);
}

static int32_t keep_seen(const ApiViewpoint *viewpoint, MusterFxEvent *events, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!is_seen(viewpoint, &events[i])) continue;
        events[kept] = events[i];
        redact(viewpoint, &events[kept]);
        events[kept++].host.paired_fx_entity = i;
    }
    qsort(events, (size_t)kept, sizeof *events, compare_hosts);
    return kept;
}

static int32_t count_alike(const MusterFxEvent *events, int32_t count) {
    int32_t alike = 1;
    while (alike < count && events[alike].host.id == events->host.id) alike++;
    return alike;
}

static void assign_number(MusterFxHost *host, int64_t number) {
    host->paired_fx_entity = host->id |= number & NUMBER_BITS;
}

bool api_viewpoint_gather_hosts(ApiViewpoint *viewpoint) {
    MusterSummary summary = muster_world_summary(viewpoint->world);
    size_t most = (size_t)summary.networked_fx_hosts.active + (size_t)summary.local_fx_hosts.active;
    MusterFxEvent *hosts = viewpoint->hosts = malloc((most + 1) * sizeof *hosts);
    if (!hosts) return false;
    int32_t active = 0;
    MusterFxHost page[64];
    int64_t after_id = 0;
    for (int32_t count; (count = muster_world_fx_hosts(viewpoint->world, after_id, page, MUSTER_COUNT_OF(page)));) {
        for (int32_t i = 0; i < count; i++)
            active += muster_world_fx_refresh(viewpoint->world, page[i].id, &hosts[active]);
        after_id = page[count - 1].id;
    }
    int32_t count = viewpoint->host_count = keep_seen(viewpoint, hosts, active);
    for (int32_t first = 0, alike; first < count; first += alike) {
        alike = count_alike(hosts + first, count - first);
        for (int32_t i = 0; i < alike; i++) assign_number(&hosts[first + i].host, i + 1);
    }
    return true;
}

/* Returns the index of the first host whose id is above `after_id`. */
static int32_t index_after(const ApiViewpoint *viewpoint, int64_t after_id) {
    return MUSTER_BISECT(i, 0, viewpoint->host_count, viewpoint->hosts[i].host.id <= after_id);
}

/* Numbers the events of hosts that share one hash. The viewpoint holds the stack as it is after these events, so its
 * height before them is found by undoing each SPAWN and DESTROY. */
static void number_alike(const ApiViewpoint *viewpoint, MusterFxEvent *events, int32_t count) {
    int64_t base_id = events->host.id, refreshed = 0;
    int64_t height = index_after(viewpoint, base_id | NUMBER_BITS) - index_after(viewpoint, base_id);
    for (int32_t i = 0; i < count; i++)
        height += (events[i].base.state == MUSTER_FX_DESTROY) - (events[i].base.state == MUSTER_FX_SPAWN);
    for (int32_t i = 0; i < count; i++) {
        uint8_t operation = events[i].base.state;
        assign_number(&events[i].host, operation == MUSTER_FX_SPAWN     ? ++height
                                       : operation == MUSTER_FX_DESTROY ? height--
                                                                        : ++refreshed);
    }
}

int32_t api_viewpoint_filter_fx(const ApiViewpoint *viewpoint, MusterFxEvent *events, int32_t count) {
    int32_t kept = keep_seen(viewpoint, events, count);
    for (int32_t first = 0, alike; first < kept; first += alike) {
        alike = count_alike(events + first, kept - first);
        number_alike(viewpoint, events + first, alike);
    }
    return kept;
}

int32_t api_viewpoint_fx_hosts(const ApiViewpoint *viewpoint, int64_t after_id, MusterFxHost *hosts, int32_t capacity) {
    if (!viewpoint->sight) return muster_world_fx_hosts(viewpoint->world, after_id, hosts, capacity);
    int32_t count = 0;
    for (int32_t i = index_after(viewpoint, after_id); i < viewpoint->host_count && count < capacity; i++)
        hosts[count++] = viewpoint->hosts[i].host;
    return count;
}

static const MusterFxEvent *find_host(const ApiViewpoint *viewpoint, int64_t id) {
    int32_t index = index_after(viewpoint, id) - 1;
    return index >= 0 && viewpoint->hosts[index].host.id == id ? &viewpoint->hosts[index] : NULL;
}

bool api_viewpoint_fx_host(const ApiViewpoint *viewpoint, int64_t id, MusterFxHost *host) {
    if (!viewpoint->sight) return muster_world_fx_host(viewpoint->world, id, host);
    const MusterFxEvent *found = find_host(viewpoint, id);
    if (found) *host = found->host;
    return found;
}

bool api_viewpoint_fx_refresh(const ApiViewpoint *viewpoint, int64_t id, MusterFxEvent *event) {
    if (!viewpoint->sight) return muster_world_fx_refresh(viewpoint->world, id, event);
    const MusterFxEvent *found = find_host(viewpoint, id);
    if (found) *event = *found;
    return found;
}
