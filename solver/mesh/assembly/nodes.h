// The node directory: each node lives on the rank that its id hashes to, where others look it up.
#pragma once

#include "solver/base/collective.h"
#include "solver/mesh/assembly/bounds.h"
#include "solver/mesh/numbering.h"
#include "solver/mesh/raw.h"

// A node is its root moved by `shift` periods. The root is the periodic copy with the lowest id,
// so most nodes are their own.
typedef struct {
    global_index root;
    int8_t shift[MAX_PERIODS];
    uint8_t partners; // bit 2k: it has a copy one period k ahead; bit 2k + 1: one behind
    bool defined;
    bool shared;                     // it has a copy, or another rank fetched it too
    Vector3 position, root_position; // as the source gives them
    long line;                       // of its definition, or of the pair that gave it its root
} Node;

typedef struct {
    Numbering ids;
    Node *nodes; // [ids.count]
} NodeSet;

#define EMPTY_NODE_SET ((NodeSet){.ids = {.key_words = 1}})

// The rank that keeps the node or face with this id.
static inline int home_rank(global_index id, int ranks) {
    return (int)((scramble((uint64_t)id) >> 32) * (uint64_t)ranks >> 32);
}

// Collective. `records` is [count] of `size` bytes, each starting with the id that it goes by.
Route route_to_homes(MPI_Comm comm, size_t count, const void *records, size_t size);

// Collective. Moves the source's nodes into `directory`.
bool node_directory_create(MPI_Comm comm, RawMesh *raw, NodeSet *directory, Error *error);

// Collective. Fills `wanted->nodes` for `wanted->ids`. Those that no rank has are not `defined`.
void node_set_fetch(MPI_Comm comm, const NodeSet *directory, NodeSet *wanted);

// `id` must be in the set.
static inline Node *node_set_get(const NodeSet *set, global_index id) {
    return &set->nodes[numbering_find(&set->ids, &id)];
}

// As `node_set_get`, but null and an error at `line` if the source does not define the node.
const Node *node_set_require(const NodeSet *set, global_index id, const char *file, long line,
                             Error *error);

// Collective.
Bounds node_set_bounds(MPI_Comm comm, const NodeSet *set);

void node_set_add_faces(NodeSet *set, const FaceList *faces);
void node_set_free(NodeSet *set);
