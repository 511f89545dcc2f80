/* Claims leases for new worlds, and keeps the worlds in this replica's memory in agreement with its leases in the
 * database. */
#include "service/cluster/leases.h"
#include "service/collections/container_of.h"

#include <stdlib.h>

/* Claims a world's lease and returns its fencing number, or 0 when the id is taken. A lease with no stored world is
 * left over and may be reused, unless another replica holds it. The row is locked first, so that the check sees any
 * commit that was under way. */
static int64_t claim(const Cluster *cluster, Sql *sql, const LiveWorld *world) {
    sql_begin(sql);
    SQL_RUN(sql, "SELECT FROM leases WHERE id = ? FOR UPDATE", SQL_TEXT(live_world_id(world)));
    bool is_claimed =
        SQL_FIRST(sql,
                  "INSERT INTO leases VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE"
                  " SET key = ?2, replica = ?3, fence = excluded.fence"
                  " WHERE coalesce(leases.replica, ?3) = ?3"
                  " AND NOT EXISTS (SELECT FROM worlds WHERE worlds.id = ?1) RETURNING fence",
                  SQL_TEXT(live_world_id(world)), SQL_INTEGER(live_world_key(world)), SQL_INTEGER(cluster->setup.id));
    int64_t fence = is_claimed ? sql_long(sql, 0) : 0;
    sql_end(sql);
    return sql->failed ? 0 : fence;
}

bool claim_new_lease(LeaseProvider *lease_provider, LiveWorld *world, Reply *reply) {
    Cluster *cluster = CONTAINER_OF(lease_provider, Cluster, lease_provider);
    if (!cluster_has_valid_leases(cluster)) return reply_database_unreachable(reply);
    MusterError error;
    sql_lock(cluster->directory);
    int64_t fence = claim(cluster, cluster->directory, world);
    if (!sql_unlock(cluster->directory, &error))
        return reply_fail(reply, STATUS_UNAVAILABLE, "", "%s; try again later", error.message);
    live_world_set_fence(world, fence);
    return fence || reply_id_taken(reply, live_world_id(world));
}

/* Deals with a world whose lease is missing. A deletion removes the lease a moment before the world, which is no loss.
 * A world that is not durable exists nowhere else, so it claims a new lease unless its id has been given to another. */
static void handle_lost_lease(const Cluster *cluster, Sql *sql, LiveWorld *world) {
    if (live_world_lease(world).is_deleting ||
        worlds_key_of(cluster->setup.worlds, live_world_id(world)) != live_world_key(world))
        return;
    int64_t fence = live_world_is_durable(world) ? 0 : claim(cluster, sql, world);
    if (fence) live_world_set_fence(world, fence);
    if (!fence && !sql->failed) live_world_evict(world, "its lease is over");
}

typedef ARRAY(int64_t) Fences;

static int compare_fences(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

static bool has_fence(const Fences *fences, int64_t fence) {
    return fences->count > 0 && bsearch(&fence, fences->items, (size_t)fences->count, sizeof fence, compare_fences);
}

/* Lists the worlds that have a lease. Only a world that had its lease before the leases are read can be known to have
 * lost it. */
static bool list_leased_worlds(Worlds *worlds, LiveWorlds *leased) {
    if (!worlds_list_all(worlds, leased)) return false;
    for (int32_t i = leased->count - 1; i >= 0; i--) {
        if (live_world_lease(leased->items[i]).fence) continue;
        live_world_release(leased->items[i]);
        leased->items[i] = leased->items[--leased->count];
    }
    return true;
}

void audit_leases(Cluster *cluster, Sql *sql) {
    Worlds *worlds = cluster->setup.worlds;
    LiveWorlds leased = {0};
    Fences used = {0}, unused = {0};
    sql_need_memory(sql, list_leased_worlds(worlds, &leased));
    SQL_QUERY(sql, "SELECT id, key, fence FROM leases WHERE replica = ? ORDER BY fence",
              SQL_INTEGER(cluster->setup.id));
    while (sql_next(sql)) {
        Fences *list = worlds_key_of(worlds, sql_text(sql, 0)) == sql_long(sql, 1) ? &used : &unused;
        sql_need_memory(sql, ARRAY_PUSH(list, sql_long(sql, 2)));
    }
    for (int32_t i = 0; !sql->failed && i < leased.count; i++) {
        LiveWorld *world = leased.items[i];
        if (!has_fence(&used, live_world_lease(world).fence)) handle_lost_lease(cluster, sql, world);
    }
    for (int32_t i = 0; i < unused.count; i++) {
        SQL_RUN(sql, "UPDATE leases SET replica = NULL WHERE fence = ?", SQL_INTEGER(unused.items[i]));
    }
    if (unused.count > 0) drop_empty_leases(sql);
    live_worlds_release(&leased);
    free(used.items);
    free(unused.items);
}

void drop_empty_leases(Sql *sql) {
    SQL_QUERY(sql,
              "DELETE FROM leases WHERE replica IS NULL"
              " AND NOT EXISTS (SELECT FROM worlds WHERE worlds.key = leases.key)",
              SQL_NOTHING);
}
