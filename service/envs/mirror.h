/* A mirror is a served world that repeats one battle of an env, with an epoch for each episode. So all that can watch
 * or record a world can do that for the battle, while the env's own worlds raise no events and keep no journal. */
#pragma once

#include "muster/env.h"
#include "service/runner/live_world.h"

/* A zeroed mirror repeats nothing. It names its world and does not hold it, so that the world can be deleted. */
typedef struct {
    char world_id[WORLD_ID_SIZE];
    int64_t world_key;
    int32_t battle;
    int64_t episode;    /* The latest episode that has been copied. */
    MusterWorld *start; /* That copy. It waits for the next step, so that the last episode's end stays in view. */
    Moment at;          /* The world was left here. If anything else has changed it, it waits for the next episode. */
    int32_t ticks_run;  /* The job that repeats a step has run this many. Set it to 0 before that job. */
} Mirror;

/* Copies the battle's present state into `start`, if its episode is a new one. */
bool mirror_copy_start(Mirror *mirror, const MusterEnv *env, const MusterRuntime *runtime, MusterError *error);
/* Gives the mirror's world its first state, from `start`, in a job that creates it. */
bool mirror_open(Mirror *mirror, LiveWorld *world, MusterError *error);
/* Returns the mirror's world for the caller to release, or else closes the mirror and returns NULL. */
LiveWorld *mirror_find_world(Mirror *mirror, Worlds *worlds);

/* The first job replaces the state with `start`, and the second advances it by the env's last step. Neither fails. */
void mirror_begin_episode(Mirror *mirror, LiveWorld *world);
JobProgress mirror_repeat_step(Mirror *mirror, const MusterEnv *env, LiveWorld *world);

void mirror_close(Mirror *mirror);
