// A mesh as a reader or generator hands it over: lists that are spread over the ranks in any way,
// each item on one rank. A `line` says where the file has the item, for messages; 0 if nowhere.
#pragma once

#include <stdlib.h>

#include "solver/base/error.h"
#include "solver/base/memory.h"
#include "solver/mesh/mesh.h"
#include "solver/mesh/shape.h"

enum { NO_ZONE = -1, MAX_FACE_VERTICES = UINT8_MAX };

// A rank's sides, like the counts that MPI takes, are numbered with 32 bits.
#define MAX_RANK_CELLS 300000000

bool check_cells_per_rank(MPI_Comm comm, const char *file, global_index cells, Error *error);

// A list that grows by APPEND.
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define APPEND(list, ...)                                                                          \
    ((list).count < (list).capacity                                                                \
         ? (void)0                                                                                 \
         : (void)RESERVE((list).items, (list).capacity, (list).count + 1),                         \
     (list).items[(list).count++] = (__VA_ARGS__))
#define CLEAR(list) (free((list).items), (list).items = nullptr, (list).count = (list).capacity = 0)

typedef struct {
    global_index id; // as the file numbers it: any distinct values
    long line;
    Vector3 position;
} RawNode;

// A cell given by its corners, in either winding.
typedef struct {
    global_index id;
    long line;
    Shape shape;
    global_index nodes[MAX_SHAPE_CORNERS];
} RawElement;

// Where cells come as elements, a face only names a boundary and its `cells` are NO_CELL.
// Elsewhere the faces define the cells. Either winding will do.
typedef struct {
    global_index id; // orders the sides of a cell
    long line;
    global_index cells[2];
    int32_t zone; // NO_ZONE in the interior
    int32_t node_count;
    global_index nodes[];
} RawFace;

// RawFace records, end to end.
typedef LIST_OF(global_index) FaceList;

// Faces that share a name. Zones of the same name become one boundary.
typedef struct {
    char name[BOUNDARY_NAME_SIZE]; // may be empty
    BoundaryKind kind;
    bool periodic;   // each of its faces must find a partner
    bool across_box; // and that lies on the opposite side of the bounding box
    bool seam;       // not declared a boundary: other cells may lie against it
    bool inferred;   // from a list of nodes, so some of its faces may be interior
    long line;
    int64_t fluent_type; // the type code in the header of its faces; 0 in other formats
} RawZone;

// A set of periodic pairs that share a translation, from master to copy.
typedef struct {
    long line;
    bool given; // otherwise the translation is measured on the leading pair
    Vector3 translation;
} RawPairing;

// Two nodes or two faces, by id.
typedef struct {
    global_index master, copy;
    long line;
    int32_t pairing;
    bool leading; // true for one pair of each pairing whose translation is not given
} RawPair;

typedef struct {
    // The same on all ranks.
    const char *file; // for messages; not owned
    int dimension;
    global_index global_cells; // their ids run from 0
    bool cells_from_faces;
    bool corners_only;
    const char *periodic_pairs; // as in MeshSource
    // Blocks of cells that have their own nodes are joined where their faces coincide, once moved
    // by one of these.
    LIST_OF(Vector3) seams;
    bool wrap[3]; // periodic axes, should the source have neither pairs nor named zones
    LIST_OF(RawZone) zones;
    LIST_OF(RawPairing) pairings;

    LIST_OF(RawNode) nodes;
    LIST_OF(RawElement) elements;
    FaceList faces;
    LIST_OF(RawPair) node_pairs, face_pairs;
} RawMesh;

static inline size_t face_words(const RawFace *face) {
    return sizeof *face / sizeof(global_index) + (size_t)face->node_count;
}

// The face after `face`, or the first for null; null after the last.
static inline const RawFace *face_list_next(const FaceList *list, const RawFace *face) {
    size_t word = face ? (size_t)((const global_index *)face - list->items) + face_words(face) : 0;
    return word < list->count ? (const RawFace *)(list->items + word) : nullptr;
}

#define FOR_EACH_FACE(face, list)                                                                  \
    for (const RawFace *(face) = face_list_next(list, nullptr); (face);                            \
         (face) = face_list_next(list, face))

// `nodes` is [face->node_count].
void face_list_add(FaceList *list, const RawFace *face, const global_index *nodes);

// Collective. Returns the faces sent to this rank. `address` fills in the distinct ranks that
// should get a face and returns their number.
typedef int FaceAddress(const RawFace *face, const void *context, int ranks[2]);
FaceList face_list_send(MPI_Comm comm, const FaceList *list, FaceAddress *address,
                        const void *context);

// A face that names a boundary, in a mesh of elements. Its `id` must be distinct.
void raw_add_boundary_face(RawMesh *raw, global_index id, long line, int zone, int node_count,
                           const global_index *nodes);
// Returns the zone's index.
int raw_add_zone(RawMesh *raw, const char *name, long line);
void raw_free(RawMesh *raw);
