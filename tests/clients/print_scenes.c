/* Prints the C client's scene after each frame, as test_scenes.py reads it: print_scenes URL WORLD TOKEN FRAMES QUERY
 */
#include <muster/client.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_ids(const char *key, const int64_t *ids, int32_t count) {
    printf("\"%s\":[", key);
    for (int32_t i = 0; i < count; i++) printf("%s%" PRId64, i ? "," : "", ids[i]);
    printf("],");
}

static void print_agent(const MusterScene *scene, int32_t index, double tick) {
    MusterSceneAgent agent = muster_scene_agent(scene, index, tick),
                     earlier = muster_scene_agent(scene, index, tick - 1);
    printf("[%d,%d,\"%s\",%d,%d,%d,%d,%d,%d,%f,%f,%f,%f,%f,%f,%f,%f]", agent.id, agent.team,
           muster_scene_archetype_name(scene, agent.archetype), agent.life, agent.animation, agent.clip,
           agent.is_launched, agent.is_slowed, agent.has_damage_over_time, agent.position[0], agent.position[1],
           agent.position[2], agent.facing, agent.health, agent.shield, agent.progress, earlier.position[0]);
}

static void print_status(const MusterScene *scene, int32_t index, double tick) {
    (void)tick;
    MusterSceneStatus held = muster_scene_status(scene, index);
    printf("[%d,\"%s\",%d]", held.agent_id, muster_scene_status_name(scene, held.status),
           muster_scene_stacks(scene, held.agent_id, held.status));
}

static void print_projectile(const MusterScene *scene, int32_t index, double tick) {
    MusterSceneProjectile shot = muster_scene_projectile(scene, index, tick);
    printf("[%d,%d,\"%s\",%f,%f,%f,%f]", shot.id, shot.team, muster_scene_archetype_name(scene, shot.archetype),
           shot.position[0], shot.position[1], shot.position[2], shot.velocity[0]);
}

static void print_host(const MusterScene *scene, int32_t index, double tick) {
    MusterSceneHost host = muster_scene_host(scene, index, tick);
    printf("[%" PRId64 ",%d,%d,%f,%f,%f,%f]", host.id, host.config->sub_type_index, host.attach_to_id, host.position[0],
           host.position[1], host.position[2], host.age);
}

static void on_frame(void *user, const MusterScene *scene) {
    static const struct {
        const char *key;
        MusterSceneList list;
        void (*print)(const MusterScene *scene, int32_t index, double tick);
    } lists[] = {{"agents", MUSTER_SCENE_AGENTS, print_agent},
                 {"statuses", MUSTER_SCENE_STATUSES, print_status},
                 {"projectiles", MUSTER_SCENE_PROJECTILES, print_projectile},
                 {"hosts", MUSTER_SCENE_HOSTS, print_host}};
    (void)user;
    printf("{");
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        printf("\"%s\":[", lists[i].key);
        for (int32_t index = 0; index < muster_scene_count(scene, lists[i].list); index++) {
            if (index > 0) printf(",");
            lists[i].print(scene, index, muster_scene_tick(scene));
        }
        printf("],");
    }
    int32_t count;
    const int64_t *ids = muster_scene_entered(scene, MUSTER_SCENE_AGENTS, &count);
    print_ids("entered", ids, count);
    ids = muster_scene_left(scene, MUSTER_SCENE_AGENTS, &count);
    print_ids("left", ids, count);
    printf("\"tick\":%d}\n", muster_scene_tick(scene));
    fflush(stdout);
}

int main(int count, char **arguments) {
    if (count != 6) return 2;
    MusterClient *client = muster_client_create(arguments[1], arguments[3]);
    MusterStreamOptions options = {(int32_t)strtol(arguments[4], NULL, 10), .query = arguments[5]};
    MusterStream *stream = muster_stream_open(client, arguments[2], &options);
    muster_stream_bind(stream, &(MusterReceiver){.on_frame = on_frame}, NULL, NULL, 0);
    MusterClientError error;
    while (muster_stream_drain(stream, &error)) muster_stream_wait(stream, 1000);
    if (error.code != 200) fprintf(stderr, "%s\n", error.message);
    muster_stream_close(stream);
    muster_client_destroy(client);
    return error.code != 200;
}
