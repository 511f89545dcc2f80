/* A ring is an intrusive, circular, doubly linked list. The links live in the members, so adding and removing never
 * fail. */
#pragma once

#include <stdbool.h>

/* A link in a ring. The list's head is a link too, but belongs to no member. */
typedef struct Ring {
    struct Ring *next, *previous;
} Ring;

static inline void ring_init(Ring *head) {
    head->next = head->previous = head;
}

static inline bool ring_is_empty(const Ring *head) {
    return head->next == head;
}

static inline void ring_append(Ring *head, Ring *link) {
    *link = (Ring){head, head->previous};
    head->previous->next = link;
    head->previous = link;
}

static inline void ring_remove(Ring *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}
