/* Takes over the worlds whose leases nobody holds. */
#include "service/cluster/leases.h"
#include "service/telemetry/meters.h"

#include <stdio.h>

static bool adopt(Cluster *cluster, const WorldRecord *record, int64_t fence) {
    bool is_adopted = worlds_adopt(cluster->setup.worlds, record, fence);
    if (is_adopted) meter_add(METER_TAKEOVERS, 1);
    if (!is_adopted) atomic_store(&cluster->needs_audit, true);
    return is_adopted;
}

bool has_pending_takeovers(Cluster *cluster) {
    return load_queue_busy_since(&cluster->setup.worlds->load_queue) != NEVER;
}

/* Running worlds are taken and loaded first. A world that is being moved is left to its heir, if that can take it.
 * If another takes it, that counts as no move, and so the world may be moved again. */
int32_t take_free_leases(Cluster *cluster, Sql *sql, int32_t limit) {
    SQL_QUERY(sql,
              "WITH chosen AS MATERIALIZED (SELECT key, running FROM leases JOIN worlds USING (key)"
              "  WHERE replica IS NULL AND NOT EXISTS (SELECT FROM replicas WHERE replicas.id = heir AND heir <> ?1"
              "   AND has_room AND is_overdue_at > clock_timestamp())"
              "  ORDER BY running DESC LIMIT ?2 FOR UPDATE OF leases SKIP LOCKED),"
              " taken AS (UPDATE leases SET replica = ?1, fence = DEFAULT, heir = NULL,"
              "  moved_at = CASE WHEN heir IS NULL THEN moved_at WHEN heir = ?1 THEN now() END"
              "  FROM chosen WHERE leases.key = chosen.key RETURNING id, leases.key, fence, running)"
              " SELECT * FROM taken ORDER BY running DESC",
              SQL_INTEGER(cluster->setup.id), SQL_INTEGER(limit));
    int32_t count = 0;
    while (sql_next(sql)) {
        WorldRecord record = {.key = sql_long(sql, 1)};
        snprintf(record.id, sizeof record.id, "%s", sql_text(sql, 0));
        count += adopt(cluster, &record, sql_long(sql, 2));
    }
    return count;
}
