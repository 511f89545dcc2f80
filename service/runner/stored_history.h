/* Reads a world's checkpoints, journal and hashes from its store. Any thread may do so, and may block. Each function
 * appends to the array that it is given, oldest first. */
#pragma once

#include "service/runner/live_world.h"

enum { JOURNAL_PAGE_ENTRIES = 128 };

bool checkpoints_read(const LiveWorld *source, Checkpoints *checkpoints, MusterError *error);
/* Returns the scenario or the snapshot that a checkpoint holds, which the caller frees, or NULL on failure. */
uint8_t *checkpoint_read(const LiveWorld *source, Moment at, size_t *size, MusterError *error);
bool checkpoint_decode_scenario(const uint8_t *bytes, size_t size, MusterScenario *scenario, MusterError *error);

/* Reads up to `limit` commands, or fewer large ones. More may follow a page that is full. */
bool journal_read_page(const LiveWorld *source, Moment after, int32_t limit, Journal *journal, MusterError *error);
bool journal_page_is_full(const Journal *page, int32_t limit);
/* Tells whether all of the journal after this moment is still stored. Ask after reading it, because retention may have
 * run meanwhile. */
bool journal_is_retained(const LiveWorld *source, Moment after, bool *is_retained, MusterError *error);

/* Reads the stored hashes of `from.epoch`, from `from.tick` on. */
bool hashes_read_all(const LiveWorld *source, Moment from, HashRecords *hashes, MusterError *error);
