#include "tests/core/simulator/checks.h"

#include <stdio.h>

struct Renderer {
    json_t *hosts; /* The active hosts, by id, each with its paired entity. */
};

static const char *key_of(int64_t id, char key[24]) {
    (void)snprintf(key, 24, "%lld", (long long)id);
    return key;
}

static void draw(void *context, MusterEventType type, const MusterEvent *event) {
    if (type != MUSTER_EVENT_FX) return;
    Renderer *renderer = context;
    const MusterFxHost *host = &((const MusterFxEvent *)event)->host;
    char key[24];
    bool is_held = json_object_get(renderer->hosts, key_of(host->id, key)) != NULL;
    REQUIRE(is_held == (event->state != MUSTER_FX_SPAWN), host->id);
    if (event->state == MUSTER_FX_DESTROY) {
        json_object_del(renderer->hosts, key);
    } else {
        json_object_set_new(renderer->hosts, key, json_integer(host->paired_fx_entity));
    }
}

Renderer *renderer_join(const MusterWorld *world) {
    Renderer *renderer = malloc(sizeof *renderer);
    renderer->hosts = json_object();
    MusterFxEvent refresh;
    char key[24];
    for (MusterFxHost host = {0}; muster_world_fx_hosts(world, host.id, &host, 1);) {
        if (!muster_world_fx_refresh(world, host.id, &refresh)) continue;
        json_object_set_new(renderer->hosts, key_of(refresh.host.id, key), json_integer(refresh.host.paired_fx_entity));
    }
    return renderer;
}

void renderer_check(Renderer *renderer, const Tick *tick) {
    check_each_event(tick->events, draw, renderer);
    MusterSummary summary = muster_world_summary(tick->world);
    int32_t count = summary.networked_fx_hosts.active + summary.local_fx_hosts.active;
    MusterFxHost *hosts = calloc((size_t)count + 1, sizeof *hosts);
    REQUIRE(muster_world_fx_hosts(tick->world, 0, hosts, count + 1) == count, 0);
    size_t active = 0;
    char key[24];
    for (const MusterFxHost *host = hosts; host < hosts + count; host++) {
        const MusterAgent *parent = census_find(tick->after, host->attach_to_id);
        REQUIRE(host->attach_to_id == MUSTER_NOBODY ||
                    (parent && distance_to(*parent, host->parent.position[0], host->parent.position[1]) == 0),
                host->id);
        MusterProjectile shot;
        REQUIRE(!host->projectile_id ||
                    (muster_world_projectiles(tick->world, host->projectile_id - 1, &shot, 1) &&
                     shot.id == host->projectile_id && shot.position[0] == host->parent.position[0] &&
                     shot.position[1] == host->parent.position[1]),
                host->id);
        if (!host->is_active) continue;
        REQUIRE(json_integer_value(json_object_get(renderer->hosts, key_of(host->id, key))) == host->paired_fx_entity,
                host->id);
        active++;
    }
    REQUIRE(json_object_size(renderer->hosts) == active, 0);
    free(hosts);
}

void renderer_free(Renderer *renderer) {
    if (renderer) json_decref(renderer->hosts);
    free(renderer);
}
