/* Declares what the files that manage a replica's leases share with each other. */
#pragma once

#include "service/cluster/cluster.h"
#include "service/platform/clock.h"

/* Defined in lease_renewer.c. */

#define MAX_RENEWAL_INTERVAL_NANOSECONDS (500 * MILLISECOND)

/* Renews the leases once, and takes over this replica's share of the free worlds. It sets `*taken_count` to how many it
 * took. */
bool renew_and_take_leases(Cluster *cluster, int32_t *taken_count, MusterError *error);
/* Tells whether this replica takes free leases just now. */
bool may_take_leases(Cluster *cluster);
/* Schedules the next renewal. Renewals then repeat until the replica has left. */
void schedule_renewal(Cluster *cluster);

/* Defined in leases.c. The caller of a function that takes an Sql holds its lock. */

bool claim_new_lease(LeaseProvider *lease_provider, LiveWorld *world, Reply *reply);
/* Evicts the worlds that have no lease, and gives up the leases that have no world. */
void audit_leases(Cluster *cluster, Sql *sql);
/* Deletes the leases that have neither a holder nor a stored world. */
void drop_empty_leases(Sql *sql);

/* Defined in rebalancer.c. */

/* Tells whether this replica takes part in moves just now. No world moves unless all replicas do. */
bool accepts_moves(Cluster *cluster);
/* Starts to move one world to the replica with the least load, if that is due. */
void rebalance(Cluster *cluster, Sql *sql);

/* Defined in takeovers.c. */

/* Tells whether worlds that were taken over are still being loaded. */
bool has_pending_takeovers(Cluster *cluster);
/* Takes the leases of up to `limit` worlds that nobody holds, begins to load those worlds, and returns how many it
 * took. */
int32_t take_free_leases(Cluster *cluster, Sql *sql, int32_t limit);
