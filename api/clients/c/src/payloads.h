/* Turns the JSON of an event into its typed payload, and calls a receiver with it. */
#pragma once

#include <jansson.h>
#include <stddef.h>

#include "muster/receiver.h"

typedef struct EventType EventType;

/* Returns NULL for a message that has no typed callback. */
const EventType *muster_payload_type(const char *name);
/* Returns a bit for each type of event for which the receiver has a callback. */
uint32_t muster_payload_wanted(const MusterReceiver *receiver);
/* Writes the names of the types with those bits as a comma list, which is never empty. */
void muster_payload_list_types(uint32_t bits, char *text, size_t size);

typedef struct {
    const EventType *type;
    bool is_for_all;  /* It belongs to no agent. */
    int32_t agent_id; /* Otherwise it is this agent's. */
    MusterDamage *results;
    union {
        MusterSelf self;
        MusterAttackData attack;
        MusterHitData hit;
        MusterFxData fx;
        max_align_t room[16];
    } data;
} Payload;

/* The payload points into `event`. Returns false if memory runs out. */
bool muster_payload_read(Payload *payload, const EventType *type, json_t *event);
void muster_payload_deliver(const Payload *payload, const MusterReceiver *receiver, void *user);
void muster_payload_free(Payload *payload);

void muster_payload_read_config(json_t *json, MusterSceneConfig *config);
