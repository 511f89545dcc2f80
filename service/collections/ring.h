/* A circular list whose links live in its members, so that joining and leaving never fail. */
#pragma once

/* Also the list's head, which is no member. */
typedef struct Ring {
    struct Ring *next, *previous;
} Ring;

static inline void ring_init(Ring *head) {
    head->next = head->previous = head;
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
