/* Implements the pairing heap, ordered by due time. */
#include "service/runner/task_heap.h"

#include <assert.h>

static Task *meld(Task *left, Task *right) {
    if (!left || !right) return left ? left : right;
    Task *parent = right->due_nanoseconds < left->due_nanoseconds ? right : left;
    Task *child = parent == left ? right : left;
    child->sibling = parent->child;
    if (child->sibling) child->sibling->before = child;
    child->before = parent;
    parent->child = child;
    return parent;
}

static Task *detach_first(Task **list) {
    Task *task = *list;
    if (!task) return NULL;
    *list = task->sibling;
    task->sibling = task->before = NULL;
    return task;
}

static Task *meld_siblings(Task *list) {
    Task *pairs = NULL, *root = NULL;
    while (list) {
        Task *left = detach_first(&list);
        Task *pair = meld(left, detach_first(&list));
        pair->sibling = pairs;
        pairs = pair;
    }
    while (pairs) root = meld(root, detach_first(&pairs));
    return root;
}

static void cut_from_parent(Task *task) {
    *(task->before->child == task ? &task->before->child : &task->before->sibling) = task->sibling;
    if (task->sibling) task->sibling->before = task->before;
    task->sibling = task->before = NULL;
}

void task_heap_push(Task **first, Task *task, int64_t due_nanoseconds) {
    assert(!task->is_waiting);
    *task = (Task){.run = task->run, .due_nanoseconds = due_nanoseconds, .is_waiting = true};
    *first = meld(*first, task);
}

Task *task_heap_pop(Task **first) {
    Task *task = *first;
    *first = meld_siblings(task->child);
    task->is_waiting = false;
    return task;
}

bool task_heap_bring_forward(Task **first, Task *task, int64_t due_nanoseconds) {
    if (!task->is_waiting || task->due_nanoseconds <= due_nanoseconds) return false;
    task->due_nanoseconds = due_nanoseconds;
    if (task == *first) return true;
    cut_from_parent(task);
    *first = meld(*first, task);
    return true;
}
