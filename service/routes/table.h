/* Each route, by the file that defines it. */
#pragma once

#include "service/routes/call.h"

extern const Route health_route, readiness_route, metrics_route, openapi_route, migrate_route; /* general.c */
extern const Route create_world_route, list_worlds_route, get_world_route, delete_world_route; /* worlds.c */
extern const Route scenario_route, hash_route, pools_route;                                    /* worlds.c */
extern const Route update_world_route, run_route, pause_route, reset_route;                    /* control.c */
extern const Route step_route;                                                                 /* step.c */
extern const Route spawn_route, order_route, despawn_route, spawn_fx_route, despawn_fx_route;  /* commands.c */
extern const Route list_agents_route, get_agent_route, list_projectiles_route;                 /* entities.c */
extern const Route list_fx_hosts_route, get_fx_host_route;                                     /* entities.c */
extern const Route events_route;                                                               /* events.c */
extern const Route put_receiver_route, get_receiver_route;                                     /* receivers.c */
extern const Route list_receivers_route, delete_receiver_route;                                /* receivers.c */
extern const Route bind_route;                                                                 /* bind.c */
extern const Route create_token_route, list_tokens_route, delete_token_route;                  /* tokens.c */
extern const Route snapshot_route, fork_route;                                                 /* copies.c */
extern const Route import_route, resync_route;                                                 /* imports.c */
extern const Route hashes_route, replay_route;                                                 /* records.c */
extern const Route journal_route;                                                              /* journal.c */
extern const Route follow_route;                                                               /* follow.c */
extern const Route observation_route;                                                          /* observation.c */
extern const Route batch_step_route;                                                           /* batch_step.c */
extern const Route create_matchup_route, get_matchup_route, cancel_matchup_route;              /* matchups.c */
extern const Route dashboard_route, dashboard_file_route;                                      /* dashboard.c */
