/* What the files that keep a replica's leases share. */
#pragma once

#include "service/cluster/cluster.h"
#include "service/platform/time.h"

/* keeper.c */

#define LONGEST_ROUND_NANOSECONDS (500 * MILLISECOND)

/* Renews, and takes over what is due. Tells how many worlds it took. */
bool keep_leases(Cluster *cluster, int32_t *taken_count, MusterError *error);
/* Does so again and again, until the replica has left. */
void keep_leases_from_now_on(Cluster *cluster);

/* leases.c. Those that take an Sql stand between its lock and unlock. */

bool claim_new_lease(Landlord *landlord, LiveWorld *world, Reply *reply);
/* Evicts the worlds that have no lease, and gives up the leases that have no world. */
void audit_leases(Cluster *cluster, Sql *sql);
/* Of the leases that nobody holds, drops those of no stored world. */
void drop_empty_leases(Sql *sql);

/* arrivals.c */

/* Whether worlds are still being loaded. */
bool has_arrivals(Cluster *cluster);
/* Takes up to `limit` worlds that nobody holds, begins to load them, and tells how many. */
int32_t take_free_leases(Cluster *cluster, Sql *sql, int32_t limit);
