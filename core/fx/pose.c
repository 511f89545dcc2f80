/* Where an FX host is, which follows from the pose of its parent, and what views and events say about it. */
#include "fx/hosts.h"
#include "muster/bisect.h"
#include "world/state.h"

MusterPose pose_at(const MusterWorld *world, Vec point, Vec facing) {
    return (MusterPose){{point.x, point.y, terrain_height_at(&world->terrain, point)}, {facing.x, facing.y}};
}

MusterPose pose_of(const Agents *agents, int32_t row) {
    return (MusterPose){{agents->x[row], agents->y[row], agents->z[row]}, {agents->face_x[row], agents->face_y[row]}};
}

/* Returns NULL if no projectile with that id is in flight. */
static const Projectile *find_projectile(const MusterWorld *world, int32_t id) {
    const Projectiles *all = &world->projectiles;
    int32_t index = MUSTER_BISECT(i, 0, all->count, all->items[i].id < id);
    return index < all->count && all->items[index].id == id ? &all->items[index] : NULL;
}

MusterPose pose_of_projectile(const Projectile *projectile) {
    return (MusterPose){{projectile->position.x, projectile->position.y, projectile->z},
                        {projectile->direction.x, projectile->direction.y}};
}

static MusterPose parent_pose(const MusterWorld *world, const FxHost *host) {
    const Projectile *projectile = host->projectile_id ? find_projectile(world, host->projectile_id) : NULL;
    if (projectile) return pose_of_projectile(projectile);
    if (host->parent.id == MUSTER_NOBODY) return host->left_at;
    return pose_of(&world->agents, world->row_of_slot.items[host->parent.slot]);
}

void host_place(const MusterWorld *world, const FxHost *host, float place[3]) {
    MusterPose parent = parent_pose(world, host);
    const double *offset = host->fx_template->config.transform.translation;
    place[0] = parent.position[0] + ((float)offset[0] * parent.facing[0] - (float)offset[1] * parent.facing[1]);
    place[1] = parent.position[1] + ((float)offset[0] * parent.facing[1] + (float)offset[1] * parent.facing[0]);
    place[2] = parent.position[2] + (float)offset[2];
}

/* Returns the host's view, and writes where the host is now to `position`. */
static MusterFxHost view_with_position(const MusterWorld *world, const FxHost *host, float position[3]) {
    MusterFxHost view = {
        .id = host->id,
        .paired_fx_entity = host->paired_entity,
        .config = &host->fx_template->config,
        .owner_id = host->owner.id,
        .attach_to_id = host->parent.id,
        .projectile_id = host->projectile_id,
        .requested_at = host->requested_at,
        .parent = parent_pose(world, host),
        .launch_speed = host->launch_speed,
        .spawn_tick = host->spawn_tick,
        .is_active = host->state == HOST_ACTIVE,
        .is_pooled = host->is_pooled,
    };
    host_place(world, host, position);
    for (int i = 0; i < 3 && view.is_active && fx_template_trails(host->fx_template); i++) {
        view.lag[i] = host->trail[i] - position[i];
        position[i] = host->trail[i];
    }
    return view;
}

MusterFxHost host_view(const MusterWorld *world, const FxHost *host) {
    float position[3];
    return view_with_position(world, host, position);
}

MusterFxEvent host_event(const MusterWorld *world, const FxHost *host, uint8_t operation) {
    MusterFxEvent event = {
        .base = {operation,
                 host->owner_team,
                 host->owner_archetype,
                 host->owner.id,
                 host->owner.slot,
                 {0},
                 host->parent.id},
        .reason = host->end_reason,
    };
    event.host = view_with_position(world, host, event.base.position);
    return event;
}
