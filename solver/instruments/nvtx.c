// The program's side of NVTX 3's injection protocol. There is no NVTX library: the program opens
// the tool and hands it tables of empty slots, which the tool fills with its functions. Numbers and
// layouts are those of nvtx3/nvtxDetail/nvtxTypes.h.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/instruments/markers.h"

typedef void (*Slot)(void);
typedef const void *ExportLookup(uint32_t table);

enum { NVTX_VERSION = 3, EXPORT_CALLBACKS = 1, EXPORT_VERSION = 3 };
enum { MODULE_CORE = 1, MODULES = 7, MOST_SLOTS = 16, SLOT_PUSH = 9, SLOT_POP = 11 };

// Static, because the tool keeps these addresses and its call carries no context.
static Slot slots[MODULES][MOST_SLOTS];
static Slot *tables[MODULES][MOST_SLOTS + 1];

// A table's first entry, and the one after its last, are null.
static int module_table(unsigned module, Slot ***table, unsigned *size) {
    // Core, CUDA, OpenCL, CUDA run time, second core, synchronisation.
    static const unsigned SIZES[MODULES] = {0, 16, 9, 15, 7, 16, 7};
    if (module < MODULE_CORE || module >= MODULES)
        return 0;
    for (unsigned slot = 1; slot < SIZES[module]; slot++)
        tables[module][slot] = &slots[module][slot];
    if (table)
        *table = tables[module];
    if (size)
        *size = SIZES[module];
    return 1;
}

static void note_tool_version(uint32_t) {}

static const void *export_table(uint32_t table) {
    static const struct {
        size_t size;
        int (*module_table)(unsigned, Slot ***, unsigned *);
    } CALLBACKS = {sizeof CALLBACKS, module_table};
    static const struct {
        size_t size;
        uint32_t version, reserved;
        void (*note_tool_version)(uint32_t);
    } VERSION = {sizeof VERSION, NVTX_VERSION, 0, note_tool_version};
    if (table == EXPORT_CALLBACKS)
        return &CALLBACKS;
    return table == EXPORT_VERSION ? &VERSION : nullptr;
}

// A slot is read at each call, as NVIDIA's header does: a tool may fill it late, or never.
static int push(const char *name) {
    Slot slot = slots[MODULE_CORE][SLOT_PUSH];
    return slot ? ((int (*)(const char *))slot)(name) : 0;
}

static int pop(void) {
    Slot slot = slots[MODULE_CORE][SLOT_POP];
    return slot ? ((int (*)(void))slot)() : 0;
}

// null, or what went wrong. The tool is never closed: it writes its records at exit.
static const char *attach(Marker *marker) {
    const char *path = getenv("NVTX_INJECTION64_PATH");
    if (!path || !*path)
        return "not set, so no profiler is attached";
    void *tool = dlopen(path, RTLD_LAZY);
    void *start = tool ? dlsym(tool, "InitializeInjectionNvtx2") : nullptr;
    if (!start)
        return dlerror();
    if (!((int (*)(ExportLookup *))start)(export_table))
        return "the tool declined to start";
    marker->push = push;
    marker->pop = pop;
    marker_name_library(marker, start);
    return nullptr;
}

Marker nvtx_find(void) {
    Marker marker = {};
    const char *cause = attach(&marker);
    if (cause)
        snprintf(marker.detail, sizeof marker.detail, "NVTX_INJECTION64_PATH: %s", cause);
    return marker;
}
