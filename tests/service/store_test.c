/* What every implementation of the store must do. */
#include "harness/database.h"
#include "service/runner/retention.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARENT = 7, FORK = 9 }; /* Each is its world's key, and its fence. */

typedef struct {
    Server *scratch;
    Store *store, *fork_store; /* The same, where one store holds many worlds. */
    const char *url;           /* Of PostgreSQL. */
    MusterError error;
} Fixture;

static void signal_done(StoreWrite *write) {
    sem_post(write->context);
}

static bool commit(Store *store, StoreWrite write) {
    sem_t done;
    sem_init(&done, 0, 0);
    if (!write.fence) write.fence = write.key;
    write.done = signal_done;
    write.context = &done;
    store->methods->write(store, &write);
    sem_wait(&done);
    sem_destroy(&done);
    bool failed = write.failed;
    store_write_free(&write);
    return !failed;
}

/* Tick t has command t, which reseeds to t, and the hash ~t. Every tenth tick has a checkpoint. */
static void store_past(Fixture *fixture) {
    for (int32_t tick = 0; tick <= 30; tick++) {
        StoreWrite write = {
            .key = PARENT, .has_record = true, .record = {.key = PARENT, .id = "w", .epoch = 2, .tick = tick}};
        Moment at = {2, tick, tick};
        if (tick == 0) write.ended_epoch = (EpochRecord){1, 5, 50};
        if (tick % 10 == 0) write.checkpoint = (Checkpoint){.at = at, .weight_bytes = 100};
        if (tick % 10 == 0) write.checkpoint_bytes = blob_copy(&tick, sizeof tick);
        assert_true(tick == 0 ||
                    ARRAY_PUSH(&write.journal, (JournalEntry){at, {.type = MUSTER_COMMAND_RESEED, .seed = tick}}));
        assert_true(ARRAY_PUSH(&write.hashes, (HashRecord){2, tick, ~(uint64_t)tick}));
        assert_true(commit(fixture->store, write));
    }
}

static void assert_past(Fixture *fixture, Store *store, int64_t key, int32_t epoch, int32_t first, int32_t last) {
    Journal journal = {0};
    HashRecords hashes = {0};
    Checkpoints checkpoints = {0};
    Blob *bytes = NULL;
    assert_true(store->methods->read_journal(store, key, (Moment){.epoch = epoch}, 99, &journal, &fixture->error));
    assert_true(store->methods->read_hashes(store, key, (Moment){.epoch = epoch}, 99, &hashes, &fixture->error));
    assert_true(store->methods->read_checkpoints(store, key, &checkpoints, &fixture->error));
    assert_true(
        store->methods->read_checkpoint_bytes(store, key, (Moment){epoch, first, first}, &bytes, &fixture->error));
    assert_int_equal(journal.count, last - first);
    for (int32_t i = 0; i < journal.count; i++) assert_int_equal(journal.items[i].command.seed, first + 1 + i);
    assert_int_equal(hashes.count, last - first + 1);
    assert_int_equal(hashes.items[hashes.count - 1].hash, ~(uint64_t)last);
    assert_int_equal(checkpoints.count, (last - first) / 10 + 1);
    assert_memory_equal(bytes->bytes, &first, sizeof first);
    journal_free(&journal);
    free(hashes.items);
    free(checkpoints.items);
    blob_release(bytes);
}

static StoreWrite fork_at(const Fixture *fixture, int32_t tick) {
    return (StoreWrite){.key = FORK,
                        .has_record = true,
                        .record = {.key = FORK, .id = "fork", .epoch = 1},
                        .parent = {fixture->store, PARENT, {2, tick, tick}}};
}

static int32_t count_worlds(Fixture *fixture, Store *store, int64_t key) {
    WorldRecords records = {0};
    assert_true(store->methods->read_worlds(store, key, &records, &fixture->error));
    int32_t count = records.count;
    world_records_free(&records);
    return count;
}

static void retention_drops_a_prefix_and_a_fork_keeps_its_own(void **state) {
    Fixture *fixture = *state;
    store_past(fixture);
    assert_past(fixture, fixture->store, PARENT, 2, 0, 30);
    Checkpoints checkpoints = {0};
    assert_true(fixture->store->methods->read_checkpoints(fixture->store, PARENT, &checkpoints, &fixture->error));
    assert_int_equal(retention_choose(&checkpoints, 400).keep_from.epoch, 0);
    assert_int_equal(retention_choose(&checkpoints, 0).keep_from.tick, 20);
    assert_true(commit(fixture->store,
                       (StoreWrite){.key = PARENT, .keep_from = retention_choose(&checkpoints, 399).keep_from}));
    free(checkpoints.items);
    assert_past(fixture, fixture->store, PARENT, 2, 10, 30);
    EpochRecords epochs = {0};
    assert_true(fixture->store->methods->read_epochs(fixture->store, PARENT, &epochs, &fixture->error));
    assert_int_equal(epochs.count, 0);

    assert_false(commit(fixture->fork_store, fork_at(fixture, 5)));
    assert_int_equal(count_worlds(fixture, fixture->fork_store, FORK), 0);
    assert_true(commit(fixture->fork_store, fork_at(fixture, 25)));
    assert_true(commit(fixture->store, (StoreWrite){.key = PARENT, .deletes = true}));
    assert_past(fixture, fixture->fork_store, FORK, 1, 10, 25);

    /* A checkpoint that comes after the deletion does not bring the world back. */
    StoreWrite late = {.key = PARENT, .checkpoint.at = {2, 40, 40}, .checkpoint_bytes = blob_copy("x", 1)};
    assert_int_equal(commit(fixture->store, late), !fixture->url); /* A lease goes with its world. */
    assert_int_equal(count_worlds(fixture, fixture->store, PARENT), 0);
}

static Receipt find_receipt(Fixture *fixture, int number) {
    Receipt receipt;
    const char *id = format(fixture->scratch, "%d", number);
    assert_true(fixture->store->methods->read_receipt(fixture->store, PARENT, id, &receipt, &fixture->error));
    blob_release(receipt.reply); /* Only whether there is one is looked at. */
    return receipt;
}

static void receipts_are_bounded_and_only_the_latest_step_keeps_its_reply(void **state) {
    enum { COUNT = RECEIPTS_PER_WORLD + 1000 };
    Fixture *fixture = *state;
    StoreWrite write = {.key = PARENT, .has_record = true, .record = {.key = PARENT, .id = "w"}};
    for (int i = 0; i < COUNT; i++) {
        bool is_step = i == COUNT - 2 || i == COUNT - 4;
        Receipt receipt = {.fingerprint = (uint64_t)i,
                           .kind = is_step ? RECEIPT_STEP_REPLY : RECEIPT_REPLY,
                           .reply = blob_copy("{}", 2)};
        snprintf(receipt.id, sizeof receipt.id, "%d", i);
        assert_true(ARRAY_PUSH(&write.receipts, receipt));
    }
    assert_true(commit(fixture->store, write));
    assert_string_equal(find_receipt(fixture, 0).id, "");
    assert_int_equal(find_receipt(fixture, COUNT - RECEIPTS_PER_WORLD).fingerprint, COUNT - RECEIPTS_PER_WORLD);
    assert_int_equal(find_receipt(fixture, COUNT - 4).kind, RECEIPT_STEP_REPLY);
    assert_null(find_receipt(fixture, COUNT - 4).reply);
    assert_non_null(find_receipt(fixture, COUNT - 3).reply);
    assert_non_null(find_receipt(fixture, COUNT - 2).reply);
}

static void put_entry(StoreWrite *write, MetadataKind kind, const char *name, const char *value) {
    MetadataEntry entry = {kind, .value = value ? blob_copy(value, strlen(value) + 1) : NULL};
    snprintf(entry.name, sizeof entry.name, "%s", name);
    assert_true(ARRAY_PUSH(&write->metadata, entry));
}

static void texts_stay_texts_and_entries_sort_by_their_bytes(void **state) {
    const char *text = "'); DROP TABLE worlds; -- ? $1 \\ \xF0\x9F\x8F\xB0";
    Fixture *fixture = *state;
    Store *store = fixture->store;
    StoreWrite write = {.key = PARENT, .has_record = true, .record = {PARENT, "w", strdup(text), .speed = 0.1}};
    const char *names[] = {"B", "a-c", "ab", "gone"};
    for (int i = 3; i >= 0; i--) put_entry(&write, METADATA_RECEIVER, names[i], "old");
    put_entry(&write, METADATA_RECEIVER, "B", text);
    put_entry(&write, METADATA_RECEIVER, "gone", NULL);
    put_entry(&write, METADATA_BINDING, "0000000009-x", "dropped");
    put_entry(&write, METADATA_BINDING, "0000000010-x", "kept");
    write.keep_from.epoch = 10;
    assert_true(commit(store, write));

    WorldRecords records = {0};
    assert_true(store->methods->read_worlds(store, 0, &records, &fixture->error));
    assert_string_equal(records.items[0].description, text);
    assert_true(records.items[0].speed == 0.1 && !records.items[0].leader);
    world_records_free(&records);
    MetadataEntries entries = {0};
    assert_true(store->methods->read_metadata(store, PARENT, &entries, &fixture->error));
    assert_int_equal(entries.count, 4);
    for (int i = 0; i < 3; i++) assert_string_equal(entries.items[i].name, names[i]);
    assert_string_equal((char *)entries.items[0].value->bytes, text);
    assert_string_equal((char *)entries.items[3].value->bytes, "kept");
    metadata_entries_free(&entries);
}

static StoreWrite record_of(int64_t key, int32_t tick) {
    StoreWrite write = {.key = key, .fence = key, .has_record = true, .record = {.key = key, .tick = tick}};
    snprintf(write.record.id, sizeof write.record.id, "%s", key == PARENT ? "w" : "fork");
    return write;
}

static void a_write_that_fails_takes_no_other_with_it(void **state) {
    Fixture *fixture = *state;
    StoreWrite writes[64];
    sem_t done;
    sem_init(&done, 0, 0);
    for (int i = 0; i < 64; i++) {
        writes[i] = i % 4 == 3 ? fork_at(fixture, 5) : record_of(PARENT, i);
        writes[i].fence = writes[i].key;
        writes[i].done = signal_done;
        writes[i].context = &done;
        fixture->store->methods->write(fixture->store, &writes[i]);
    }
    for (int i = 0; i < 64; i++) sem_wait(&done);
    for (int i = 0; i < 64; i++) assert_int_equal(writes[i].failed, i % 4 == 3);
    assert_int_equal(count_worlds(fixture, fixture->store, 0), 1);
    sem_destroy(&done);
}

static void a_write_under_a_lease_that_is_over_is_refused(void **state) {
    Fixture *fixture = *state;
    assert_true(commit(fixture->store, record_of(PARENT, 1)));
    database_ask(fixture->url, "UPDATE leases SET fence = 100 WHERE key = 7");
    assert_false(commit(fixture->store, record_of(PARENT, 2)));
    assert_false(commit(fixture->store, (StoreWrite){.key = PARENT, .deletes = true}));
    assert_string_equal(database_ask(fixture->url, "SELECT tick FROM worlds"), "1");
    StoreWrite heir = record_of(PARENT, 3);
    heir.fence = 100;
    assert_true(commit(fixture->store, heir));
    database_ask(fixture->url, "DELETE FROM replicas");
    assert_false(commit(fixture->store, heir));
}

static void it_connects_again_after_a_restart(void **state) {
    Fixture *fixture = *state;
    store_past(fixture);
    database_stop();
    database_start();
    assert_true(commit(fixture->store, record_of(FORK, 1)));
    assert_past(fixture, fixture->store, PARENT, 2, 0, 30);
    assert_true(commit(fixture->store, (StoreWrite){.key = PARENT, .deletes = true}));
    assert_string_equal(database_ask(fixture->url, "SELECT count(*) FROM blobs"), "0");
}

static void a_read_says_when_the_database_is_away(void **state) {
    Fixture *fixture = *state;
    database_stop();
    Checkpoints checkpoints = {0};
    assert_false(fixture->store->methods->read_checkpoints(fixture->store, PARENT, &checkpoints, &fixture->error));
    assert_int_equal(fixture->error.status, MUSTER_UNAVAILABLE);
    database_start();
}

static Store *open_postgres(Fixture *fixture) {
    fixture->url = database_create();
    Store *store = postgres_store_open(fixture->url, 1, &fixture->error);
    database_ask(fixture->url, "INSERT INTO replicas VALUES (1, '', 0, true, now(), now());"
                               "INSERT INTO leases VALUES ('w', 7, 1, 7), ('fork', 9, 1, 9)");
    return store;
}

static int open_store(void **state) {
    bool is_in_memory = strcmp(*state, "memory") == 0, is_postgres = strcmp(*state, "postgres") == 0;
    Server *scratch = server_prepare("");
    Fixture *fixture = *state = keep(scratch, malloc(sizeof *fixture));
    *fixture = (Fixture){.scratch = scratch};
    fixture->store = is_in_memory  ? memory_store_open()
                     : is_postgres ? open_postgres(fixture)
                                   : sqlite_store_open(scratch->folder, &fixture->error);
    fixture->fork_store = is_in_memory ? memory_store_open() : fixture->store;
    return fixture->store && fixture->fork_store ? 0 : -1;
}

static int close_store(void **state) {
    Fixture *fixture = *state;
    if (fixture->fork_store != fixture->store) fixture->fork_store->methods->close(fixture->fork_store);
    fixture->store->methods->close(fixture->store);
    server_close(fixture->scratch);
    return 0;
}

#define STORE_TEST(test, kind) cmocka_unit_test_prestate_setup_teardown(test, open_store, close_store, kind)
#define DATABASE_TESTS(test) STORE_TEST(test, "sqlite"), STORE_TEST(test, "postgres")

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TESTS(retention_drops_a_prefix_and_a_fork_keeps_its_own),
        STORE_TEST(retention_drops_a_prefix_and_a_fork_keeps_its_own, "memory"),
        DATABASE_TESTS(receipts_are_bounded_and_only_the_latest_step_keeps_its_reply),
        STORE_TEST(receipts_are_bounded_and_only_the_latest_step_keeps_its_reply, "memory"),
        DATABASE_TESTS(texts_stay_texts_and_entries_sort_by_their_bytes),
        DATABASE_TESTS(a_write_that_fails_takes_no_other_with_it),
        STORE_TEST(a_write_under_a_lease_that_is_over_is_refused, "postgres"),
        STORE_TEST(it_connects_again_after_a_restart, "postgres"),
        STORE_TEST(a_read_says_when_the_database_is_away, "postgres"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
