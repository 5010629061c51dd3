#include "solver/trace/dump.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solver/base/memory.h"

static bool map_file(const char *path, Dump *dump, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    void *mapping =
        descriptor >= 0 && fstat(descriptor, &status) == 0
            ? mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
            : MAP_FAILED;
    if (mapping == MAP_FAILED)
        error_set_at(error, path, 0, "the dump cannot be read: %s", strerror(errno));
    else
        *dump = (Dump){.mapping = mapping, .bytes = (size_t)status.st_size};
    if (descriptor >= 0)
        close(descriptor);
    return mapping != MAP_FAILED;
}

static bool read_header(const char *path, Dump *dump, Error *error) {
    const char *start = dump->mapping;
    const char *end = memchr(start, '\n', dump->bytes);
    size_t length = end ? (size_t)(end + 1 - start) : 0;
    dump->header = json_loadb(start, length, 0, nullptr);
    const char *format = "";
    int version = 0;
    int byte_order = 0;
    json_int_t rows = 0;
    json_t *entries = nullptr;
    if (json_unpack(dump->header, "{ss si si sI so}", "format", &format, "version", &version,
                    "byte_order", &byte_order, "rows", &rows, "entries", &entries) != 0 ||
        strcmp(format, DUMP_FORMAT) != 0 || version != DUMP_VERSION || byte_order != __BYTE_ORDER__)
        return fail_at(error, path, 0,
                       "expected format " DUMP_FORMAT ", version %d, in this machine's byte order",
                       DUMP_VERSION);
    dump->rows = start + length;
    dump->width = (int)json_array_size(entries);
    dump->count = (dump->bytes - length) / dump_row_size(dump->width);
    return (length % sizeof(double) == 0 && dump->count == (size_t)rows) ||
           fail_at(error, path, 0, "the dump is damaged: it holds %zu of its %lld rows",
                   dump->count, (long long)rows);
}

static bool agree_on(const Dump pair[2], const char *key) {
    return json_equal(json_object_get(pair[0].header, key), json_object_get(pair[1].header, key));
}

bool dumps_open(const char *const folders[2], const char *name, Dump pair[2], Error *error) {
    pair[0] = pair[1] = (Dump){};
    bool opened = true;
    for (int side = 0; opened && side < 2; side++) {
        char *path = format_text("%s/%s", folders[side], name);
        opened = map_file(path, &pair[side], error) && read_header(path, &pair[side], error);
        free(path);
    }
    return opened &&
           ((agree_on(pair, "kernel") && agree_on(pair, "entries") && agree_on(pair, "cells")) ||
            fail(error, STATUS_BAD_INPUT,
                 "%s and %s differ in the kernel, the variables or the number of cells of %s",
                 folders[0], folders[1], name));
}

void dumps_close(Dump pair[2]) {
    for (Dump *dump = pair; dump < pair + 2; dump++) {
        if (dump->mapping)
            munmap(dump->mapping, dump->bytes);
        json_decref(dump->header);
        *dump = (Dump){};
    }
}

size_t dump_find(const Dump *dump, global_index cell) {
    size_t low = 0;
    for (size_t high = dump->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (dump_row(dump, middle)->cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *dump_entry_name(const Dump *dump, int entry) {
    const char *name =
        json_string_value(json_array_get(json_object_get(dump->header, "entries"), (size_t)entry));
    return name ? name : "";
}

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Rises with the value.
static uint64_t rank_among_doubles(double value) {
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = bits_of(value);
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

uint64_t ulp_distance(double a, double b) {
    uint64_t first = rank_among_doubles(a);
    uint64_t second = rank_among_doubles(b);
    return first > second ? first - second : second - first;
}

// Returns how many values differ.
static int compare_rows(const DumpRow *a, const DumpRow *b, int width, DumpDifference *difference) {
    int differing = 0;
    for (int entry = 0; entry < width; entry++) {
        if (bits_of(a->values[entry]) == bits_of(b->values[entry]))
            continue;
        differing++;
        uint64_t distance = ulp_distance(a->values[entry], b->values[entry]);
        if (distance > difference->largest_ulp)
            difference->largest_ulp = distance;
        if (!difference->first[0]) {
            difference->first[0] = a;
            difference->first[1] = b;
            difference->entry = entry;
        }
    }
    return differing;
}

// Holds each row of one place against the other dump's owner, and moves `at` past them.
static void compare_place(const Dump pair[2], size_t at[2], DumpDifference *difference) {
    const DumpRow *owners[2] = {dump_row(&pair[0], at[0]), dump_row(&pair[1], at[1])};
    int most = compare_rows(owners[0], owners[1], pair->width, difference);
    for (int side = 0; side < 2; side++) {
        for (at[side]++; at[side] < pair[side].count &&
                         dump_row_order(dump_row(&pair[side], at[side]), owners[side]) == 0;
             at[side]++) {
            const DumpRow *rows[2] = {owners[0], owners[1]};
            rows[side] = dump_row(&pair[side], at[side]);
            int differing = compare_rows(rows[0], rows[1], pair->width, difference);
            most = differing > most ? differing : most;
        }
    }
    difference->places++;
    difference->differing_places += most > 0;
    difference->differing_values += most;
}

DumpDifference dumps_compare(const Dump pair[2], global_index first, global_index end) {
    DumpDifference difference = {};
    size_t at[2] = {dump_find(&pair[0], first), dump_find(&pair[1], first)};
    while (at[0] < pair[0].count && at[1] < pair[1].count && dump_row(pair, at[0])->cell < end) {
        int order = dump_row_order(dump_row(&pair[0], at[0]), dump_row(&pair[1], at[1]));
        if (order == 0)
            compare_place(pair, at, &difference);
        else
            at[order > 0]++;
    }
    return difference;
}
