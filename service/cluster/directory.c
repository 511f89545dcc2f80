/* Queries the tables `leases`, `replicas` and `signposts` on the cluster's shared connection. */
#include "service/cluster/directory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This is more than a replica needs for the matchups that it keeps, at two names each. */
enum { NAMES_PER_REPLICA = 1024 };

/* When the database is known to be unreachable, callers fail at once rather than each waiting to find that out. */
static Sql *lock(Cluster *cluster) {
    sql_lock(cluster->directory);
    if (!cluster_has_valid_leases(cluster)) sql_fail(cluster->directory, "the database cannot be reached");
    return cluster->directory;
}

static bool unlock(Sql *sql, Reply *reply) {
    MusterError error;
    return sql_unlock(sql, &error) || reply_fail(reply, STATUS_UNAVAILABLE, "", "%s; try again later", error.message);
}

#define LOCATION_COLUMNS                                                                                               \
    "leases.key, replica, url, is_overdue_at > clock_timestamp(),"                                                     \
    " EXISTS (SELECT FROM worlds WHERE worlds.key = leases.key)"
#define WITH_REPLICAS " LEFT JOIN replicas ON replicas.id = replica"

static bool is_here(Cluster *cluster, const char *id) {
    Worlds *worlds = cluster->setup.worlds;
    LiveWorld *world = atomic_load(&worlds->is_stopping) ? NULL : worlds_find(worlds, id);
    live_world_release(world);
    return world;
}

/* A holder that has this replica's URL was this replica before a restart, so its worlds are in transit. */
static void read_location(Cluster *cluster, Sql *sql, WorldLocation *location) {
    int64_t holder = sql_long(sql, 1);
    bool is_prompt = sql_int(sql, 3);
    location->is_stored = sql_int(sql, 4);
    location->key = sql_long(sql, 0);
    if (is_here(cluster, location->id)) {
        location->kind = LOCATION_HERE;
    } else if (!holder || holder == cluster->setup.id) {
        location->kind = location->is_stored ? LOCATION_IN_TRANSIT : LOCATION_NOWHERE;
    } else {
        snprintf(location->url, sizeof location->url, "%s", sql_text(sql, 2));
        location->kind =
            is_prompt && strcmp(location->url, cluster->url) != 0 ? LOCATION_ELSEWHERE : LOCATION_IN_TRANSIT;
    }
}

bool directory_locate(Cluster *cluster, WorldLocation *locations, int32_t count, Reply *reply) {
    ApiBuffer list = {0};
    for (int32_t i = 0; i < count; i++) api_buffer_printf(&list, "%s%s", i > 0 ? "," : "", locations[i].id);
    char *ids = api_buffer_take_text(&list);
    Sql *sql = lock(cluster);
    sql_need_memory(sql, ids);
    SQL_QUERY(sql,
              "SELECT " LOCATION_COLUMNS " FROM unnest(string_to_array(?, ',')) WITH ORDINALITY AS sought (id, place)"
              " LEFT JOIN leases ON leases.id = sought.id" WITH_REPLICAS " ORDER BY place",
              SQL_TEXT(ids));
    for (int32_t i = 0; i < count && sql_next(sql); i++) read_location(cluster, sql, &locations[i]);
    free(ids);
    return unlock(sql, reply);
}

bool directory_list(Cluster *cluster, const char *after_id, int32_t limit, WorldLocations *locations, Reply *reply) {
    Sql *sql = lock(cluster);
    SQL_QUERY(sql,
              "SELECT " LOCATION_COLUMNS ", leases.id FROM leases" WITH_REPLICAS
              " WHERE leases.id > ? ORDER BY leases.id LIMIT ?",
              SQL_TEXT(after_id), SQL_INTEGER(limit));
    while (sql_next(sql)) {
        WorldLocation location = {0};
        snprintf(location.id, sizeof location.id, "%s", sql_text(sql, 5));
        read_location(cluster, sql, &location);
        sql_need_memory(sql, ARRAY_PUSH(locations, location));
    }
    return unlock(sql, reply);
}

bool directory_list_replicas(Cluster *cluster, ReplicaAddresses *replicas, Reply *reply) {
    Sql *sql = lock(cluster);
    SQL_QUERY(sql, "SELECT url, max(is_overdue_at) <= clock_timestamp() FROM replicas WHERE url <> ? GROUP BY url",
              SQL_TEXT(cluster->url));
    while (sql_next(sql)) {
        ReplicaAddress replica = {.is_overdue = sql_int(sql, 1)};
        snprintf(replica.url, sizeof replica.url, "%s", sql_text(sql, 0));
        sql_need_memory(sql, ARRAY_PUSH(replicas, replica));
    }
    return unlock(sql, reply);
}

static void read_url(Sql *sql, char url[REPLICA_URL_SIZE]) {
    snprintf(url, REPLICA_URL_SIZE, "%s", sql_next(sql) ? sql_text(sql, 0) : "");
}

/* The choice counts as load until that replica next reports its own, so that a burst of new worlds does not all go to
 * one. A world stays here unless the other replica has a tenth less load. */
bool directory_choose_replica(Cluster *cluster, char url[REPLICA_URL_SIZE]) {
    Worlds *worlds = cluster->setup.worlds;
    bool has_room = !atomic_load(&cluster->is_leaving) && worlds_room(worlds) > 0;
    int64_t load = atomic_load(&worlds->load);
    Sql *sql = lock(cluster);
    SQL_QUERY(sql,
              "UPDATE replicas SET load = load + 1 WHERE id = (SELECT id FROM replicas WHERE url <> ? AND load < ?"
              " AND has_room AND is_overdue_at > clock_timestamp() ORDER BY load LIMIT 1) RETURNING url",
              SQL_TEXT(cluster->url), SQL_INTEGER(has_room ? load - load / 10 : INT64_MAX));
    read_url(sql, url);
    return sql_unlock(sql, &(MusterError){0}) && url[0];
}

static void find_owner(const Cluster *cluster, Sql *sql, const char *name, char url[REPLICA_URL_SIZE]) {
    SQL_QUERY(sql, "SELECT url FROM signposts JOIN replicas ON id = replica WHERE name = ? AND url <> ?",
              SQL_TEXT(name), SQL_TEXT(cluster->url));
    read_url(sql, url);
}

bool directory_claim_name(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply) {
    Sql *sql = lock(cluster);
    SqlValue replica = SQL_INTEGER(cluster->setup.id);
    SQL_QUERY(sql,
              "DELETE FROM signposts WHERE name IN"
              " (SELECT name FROM signposts WHERE replica = ? ORDER BY made_at DESC OFFSET ?)"
              " OR (made_at < now() - interval '1 day' AND replica NOT IN (SELECT id FROM replicas))",
              replica, SQL_INTEGER(NAMES_PER_REPLICA));
    SQL_RUN(sql,
            "INSERT INTO signposts VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET replica = ?2, made_at = now()"
            " WHERE signposts.replica NOT IN (SELECT id FROM replicas)",
            SQL_TEXT(name), replica);
    find_owner(cluster, sql, name, url);
    return unlock(sql, reply);
}

bool directory_find_owner(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply) {
    Sql *sql = lock(cluster);
    find_owner(cluster, sql, name, url);
    return unlock(sql, reply);
}
