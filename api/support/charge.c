/* Passes the charges that are large enough to count on to the ledger. The ledger is global because jansson's allocator
 * is. */
#include "api/support/charge.h"

static ApiLedger *program_ledger;

void api_set_ledger(ApiLedger *ledger) {
    program_ledger = ledger;
}

static size_t counted(size_t bytes) {
    return bytes > API_UNCOUNTED_BYTES ? bytes : 0;
}

bool api_charge_set(ApiCharge *charge, size_t bytes) {
    if (!program_ledger) return true;
    size_t old_bytes = counted(charge->bytes), new_bytes = counted(bytes);
    if (old_bytes != new_bytes && !program_ledger->resize(program_ledger, old_bytes, new_bytes, charge->priority))
        return false;
    charge->bytes = bytes;
    return true;
}
