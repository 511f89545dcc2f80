/* What every implementation of the store must do. */
#include "harness/harness.h"
#include "service/runner/retention.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARENT = 7, FORK = 9 };

typedef struct {
    Server *scratch;
    Store *store, *fork_store; /* The same, where one store holds many worlds. */
    MusterError error;
} Fixture;

static void signal_done(StoreWrite *write) {
    sem_post(write->context);
}

static bool commit(Store *store, StoreWrite write) {
    sem_t done;
    sem_init(&done, 0, 0);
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
    assert_true(
        commit(fixture->store,
               (StoreWrite){.key = PARENT, .checkpoint.at = {2, 40, 40}, .checkpoint_bytes = blob_copy("x", 1)}));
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

static int open_store(void **state) {
    bool is_in_memory = strcmp(*state, "memory") == 0;
    Server *scratch = server_prepare("");
    Fixture *fixture = *state = keep(scratch, malloc(sizeof *fixture));
    fixture->scratch = scratch;
    fixture->store = is_in_memory ? memory_store_open() : sqlite_store_open(scratch->folder, &fixture->error);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        STORE_TEST(retention_drops_a_prefix_and_a_fork_keeps_its_own, "sqlite"),
        STORE_TEST(retention_drops_a_prefix_and_a_fork_keeps_its_own, "memory"),
        STORE_TEST(receipts_are_bounded_and_only_the_latest_step_keeps_its_reply, "sqlite"),
        STORE_TEST(receipts_are_bounded_and_only_the_latest_step_keeps_its_reply, "memory"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
