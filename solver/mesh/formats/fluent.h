// What the reader and the writer of Fluent meshes share.
#pragma once

#include "solver/mesh/formats/formats.h"

enum {
    FACES_INTERIOR = 2,
    FACES_WALL = 3,
    FACES_SHADOW = 8,
    FACES_PERIODIC = 12,
    FACES_INTERFACE = 24,
    FACES_AXIS = 37,
};
enum { FACE_MIXED = 0, FACE_POLYGON = 5 }; // other face types are the number of nodes

// A boundary's type goes by name in a zone section, and by code in the header of its faces.
typedef struct {
    const char *name;
    int code;
    BoundaryKind kind;
} FluentType;

// Ends with a row without a name. The first row of a code or a kind is the usual one.
extern const FluentType FLUENT_TYPES[];
