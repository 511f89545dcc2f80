/* Compares, copies and frees the values that all stores share. */
#include "service/store/store.h"

#include <stdlib.h>
#include <string.h>

int moment_compare(Moment left, Moment right) {
    if (left.epoch != right.epoch) return left.epoch < right.epoch ? -1 : 1;
    if (left.tick != right.tick) return left.tick < right.tick ? -1 : 1;
    return (left.sequence > right.sequence) - (left.sequence < right.sequence);
}

bool world_record_copy(WorldRecord *copy, const WorldRecord *record) {
    *copy = *record;
    copy->description = record->description ? strdup(record->description) : NULL;
    copy->leader = record->leader ? strdup(record->leader) : NULL;
    if (!copy->description == !record->description && !copy->leader == !record->leader) return true;
    world_record_free(copy);
    return false;
}

void world_record_free(WorldRecord *record) {
    free(record->description);
    free(record->leader);
    *record = (WorldRecord){0};
}

void world_records_free(WorldRecords *records) {
    for (int32_t i = 0; i < records->count; i++) world_record_free(&records->items[i]);
    free(records->items);
    *records = (WorldRecords){0};
}

void journal_clear(Journal *journal) {
    for (int32_t i = 0; i < journal->count; i++) muster_command_free(&journal->items[i].command);
    journal->count = 0;
}

void journal_free(Journal *journal) {
    journal_clear(journal);
    free(journal->items);
    *journal = (Journal){0};
}

void metadata_entries_free(MetadataEntries *metadata) {
    for (int32_t i = 0; i < metadata->count; i++) blob_release(metadata->items[i].value);
    free(metadata->items);
    *metadata = (MetadataEntries){0};
}

void store_write_free(StoreWrite *write) {
    metadata_entries_free(&write->metadata);
    world_record_free(&write->record);
    blob_release(write->checkpoint_bytes);
    journal_free(&write->journal);
    free(write->hashes.items);
    for (int32_t i = 0; i < write->receipts.count; i++) blob_release(write->receipts.items[i].reply);
    free(write->receipts.items);
    *write = (StoreWrite){0};
}
