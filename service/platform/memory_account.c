/* Counts what an account holds, and charges the budget with what its reservation does not cover. */
#include "service/platform/memory_account.h"

#include <assert.h>

enum { BUDGET_PER_GRACE = 64 };

static size_t max_size(size_t left, size_t right) {
    return left > right ? left : right;
}

static size_t charged_bytes(const MemoryAccount *account) {
    return max_size(account->held_bytes, account->reserved_bytes);
}

void memory_account_init(MemoryAccount *account, MemoryBudget *budget) {
    *account = (MemoryAccount){budget, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void memory_account_close(MemoryAccount *account) {
    assert(charged_bytes(account) == 0);
    pthread_mutex_destroy(&account->lock);
}

static bool charge_up_to(MemoryAccount *account, size_t wanted) {
    if (wanted <= charged_bytes(account)) return true;
    size_t more = wanted - charged_bytes(account);
    if (memory_budget_take(account->budget, more)) {
        account->used_grace_bytes = 0;
        return true;
    }
    size_t grace = wanted > account->entitled_bytes ? account->used_grace_bytes + more : 0;
    size_t limit = account->budget->limit_bytes;
    if (grace > (wanted <= limit ? limit / BUDGET_PER_GRACE : 0) || !memory_budget_overdraw(account->budget, more))
        return false;
    account->used_grace_bytes = grace;
    return true;
}

static bool grow(MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&account->lock);
    size_t wanted = account->held_bytes + bytes;
    bool is_granted = charge_up_to(account, wanted);
    if (is_granted) account->held_bytes = wanted;
    size_t *most = is_granted ? &account->peak_bytes : &account->refused_bytes;
    *most = max_size(*most, wanted);
    pthread_mutex_unlock(&account->lock);
    return is_granted;
}

static void shrink(MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&account->lock);
    assert(bytes <= account->held_bytes);
    size_t before = charged_bytes(account);
    account->held_bytes -= bytes;
    account->used_grace_bytes -= bytes < account->used_grace_bytes ? bytes : account->used_grace_bytes;
    memory_budget_give_back(account->budget, before - charged_bytes(account));
    pthread_mutex_unlock(&account->lock);
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    size_t growth = new_size > old_size ? new_size - old_size : 0;
    if (growth > 0 && !grow(context, growth)) return NULL;
    void *resized = memory_block_resize(block, old_size, new_size);
    size_t unused = resized || new_size == 0 ? old_size + growth - new_size : growth;
    if (unused > 0) shrink(context, unused);
    return resized;
}

MusterAllocator memory_account_allocator(MemoryAccount *account) {
    return (MusterAllocator){.resize = resize, .context = account};
}

void memory_account_adopt(MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&account->lock);
    assert(charged_bytes(account) == 0);
    account->held_bytes = account->peak_bytes = bytes;
    pthread_mutex_unlock(&account->lock);
}

void memory_account_reserve(MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&account->lock);
    size_t before = charged_bytes(account);
    bool lacks_room = bytes > before && !memory_budget_take(account->budget, bytes - before);
    account->reserved_bytes = lacks_room ? before : bytes;
    if (bytes < before) memory_budget_give_back(account->budget, before - charged_bytes(account));
    pthread_mutex_unlock(&account->lock);
}

void memory_account_entitle(MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&account->lock);
    account->entitled_bytes = bytes;
    pthread_mutex_unlock(&account->lock);
}

size_t memory_account_held_bytes(MemoryAccount *account) {
    pthread_mutex_lock(&account->lock);
    size_t bytes = account->held_bytes;
    pthread_mutex_unlock(&account->lock);
    return bytes;
}

MemoryUse memory_account_take_use(MemoryAccount *account) {
    pthread_mutex_lock(&account->lock);
    MemoryUse use = {account->peak_bytes, account->refused_bytes};
    account->peak_bytes = account->held_bytes;
    account->refused_bytes = 0;
    pthread_mutex_unlock(&account->lock);
    return use;
}
