/* The part of a world's state that says how its terrain differs from its scenario's. */
#pragma once

#include "terrain/shape_tree.h"
#include "world/agents.h"

/* The scenario's obstacles have the first ids, its pits the next, and the shapes that edits add those after. */
typedef struct {
    int32_t id;
    bool is_pit, is_circle;
    int64_t numbers[4];                       /* The bits of the rectangle's or the circle's doubles. */
    int64_t name[MUSTER_SHAPE_NAME_SIZE / 8]; /* The bytes of the name, which are all zero for none. */
} AddedShape;

enum { BLOCK_SIDE = 8 };

/* An edit of a cell is stored with the whole block of cells around it. */
typedef struct {
    int32_t block;
    int64_t rows[BLOCK_SIDE]; /* Each has a byte for the kind of each cell. */
} EditedBlock;

typedef struct {
    int32_t number;    /* Buildings are counted from 1 in the order of their coming. */
    AgentHandle agent; /* This names nobody once the building is gone, and only lives on in some team's belief. */
    Vec position;
    float radius;
    uint16_t known_by; /* Bit i is set while it is a wall to team i. */
    uint8_t team;
} Building;

typedef struct {
    ARRAY(AddedShape) added_shapes; /* These are sorted by id. */
    ARRAY(int32_t) removed_shapes;  /* The ids of the scenario's shapes that are gone. */
    ARRAY(EditedBlock) blocks;

    /* The rest is derived. */
    ShapeTree names;             /* The named shapes, grouped by a hash of the name. */
    ARRAY(int32_t) row_of_block; /* Each block's row in `blocks`, plus one. It is empty until a cell is edited. */
} TerrainEdits;
