/* A stream's receivers, and the handling of one message: it updates the scene, and goes to those whom it concerns. */
#pragma once

#include "muster/receiver.h"
#include "scene_state.h"

typedef struct {
    int32_t number; /* This is 0 once it is unbound. */
    MusterReceiver receiver;
    void *user;
    int32_t *agents; /* These are sorted, or NULL for all. */
    int32_t agent_count;
} Binding;

/* A zeroed one is empty. */
typedef struct {
    Binding *items;
    int32_t count, capacity, last_number;
    bool is_delivering, has_unbound;
} Bindings;

/* Returns the binding's number, or 0 if memory runs out. */
int32_t muster_bindings_add(Bindings *bindings, const MusterReceiver *receiver, void *user, const int32_t *agents,
                            int32_t count);
void muster_bindings_remove(Bindings *bindings, int32_t number);
void muster_bindings_free(Bindings *bindings);

/* Returns false if the message is a frame that the scene cannot take, or memory runs out. */
bool muster_bindings_deliver(Bindings *bindings, MusterScene *scene, json_t *message, const char *text);
