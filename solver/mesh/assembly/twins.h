// A side with a node that no other rank uses, and that has no periodic copy, can have its twin only
// on this rank. Most sides are such, and are paired here without a message.
#pragma once

#include "solver/mesh/assembly/assembly.h"

typedef enum { AWAY, ALONE, PAIRED, CROWDED, OVERLAPPING } Outcome;

typedef struct {
    local_index cell;
    uint16_t place; // among that cell's sides
    uint8_t outcome;
} Twin;

// A source that gives a side its zone has settled it, even if another side lies against it, as on
// a wall of no thickness.
static inline bool side_is_open(const RawMesh *raw, const MeshSide *side) {
    return side->boundary == NO_ZONE || raw->zones.items[side->boundary].periodic;
}

// One for each side of each cell in turn: AWAY for those that are not open, or must look on other
// ranks. Release with free().
Twin *find_own_twins(const Assembly *assembly);
