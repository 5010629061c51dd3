// Reads and compares dumps. A dump is a line of JSON, padded to 8 bytes, and then rows that are
// sorted by cell and side. It is mapped, not loaded, so it may be larger than the memory.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "solver/base/error.h"
#include "solver/base/index.h"

#define DUMP_FORMAT "lockstep-dump"
enum { DUMP_VERSION = 1, NOT_A_FACE = -1 };

// A cell, or the face on one of its sides. The owner's row comes first. After it come any copies on
// other ranks whose values differ from it: in a sound run, none.
typedef struct {
    global_index cell;
    global_index neighbour; // across the face; -1 if there is none
    int32_t side;           // or NOT_A_FACE
    int32_t rank;
    int64_t is_copy;
    double position[3];
    double values[]; // [width]
} DumpRow;

static inline size_t dump_row_size(int width) {
    return sizeof(DumpRow) + (size_t)width * sizeof(double);
}

static inline int dump_row_order(const DumpRow *a, const DumpRow *b) {
    return a->cell != b->cell ? (a->cell > b->cell) - (a->cell < b->cell)
                              : (a->side > b->side) - (a->side < b->side);
}

typedef struct {
    json_t *header; // kernel, step, time, rows, and the names of the entries
    void *mapping;
    size_t bytes;
    const char *rows;
    size_t count;
    int width;
} Dump;

// Opens the file `name` in each of two folders, and refuses dumps whose rows hold different things.
// Call dumps_close either way.
bool dumps_open(const char *const folders[2], const char *name, Dump pair[2], Error *error);
void dumps_close(Dump pair[2]);

static inline const DumpRow *dump_row(const Dump *dump, size_t row) {
    return (const DumpRow *)(dump->rows + row * dump_row_size(dump->width));
}

// The first row of that cell or a later one.
size_t dump_find(const Dump *dump, global_index cell);
const char *dump_entry_name(const Dump *dump, int entry);

// The number of doubles from one to the other. The two zeros count as one.
uint64_t ulp_distance(double a, double b);

typedef struct {
    int64_t places, differing_places, differing_values; // a place is a cell or a face
    uint64_t largest_ulp;
    const DumpRow *first[2]; // the lowest place that differs, in each dump; null if none does
    int entry;               // the first that differs there
} DumpDifference;

// Over the cells in [first, end) and their faces.
DumpDifference dumps_compare(const Dump pair[2], global_index first, global_index end);
