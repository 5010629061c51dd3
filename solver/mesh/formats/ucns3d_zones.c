#include "solver/mesh/formats/ucns3d_zones.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "solver/mesh/formats/fluent.h"
#include "solver/mesh/formats/ucns3d_grids.h"

typedef struct {
    BoundaryKind kind;
    bool is_periodic;
} ZoneType;

static const struct {
    const char *prefix;
    ZoneType type;
} NAME_PREFIXES[] = {
    {"inflow", {.kind = KIND_INFLOW}},      {"inlet", {.kind = KIND_INFLOW}},
    {"outflow", {.kind = KIND_OUTFLOW}},    {"outlet", {.kind = KIND_OUTFLOW}},
    {"symmetry", {.kind = KIND_SYMMETRY}},  {"slip", {.kind = KIND_SYMMETRY}},
    {"wall", {.kind = KIND_WALL}},          {"periodic", {.is_periodic = true}},
    {"farfield", {.kind = KIND_FAR_FIELD}},
};

bool ucns3d_is_case_grid(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *input_path = format_text("%.*s" UCNS3D_FILE, (int)(name - path), path);
    bool is_grid = false;
    for (size_t index = 0; index < COUNT_OF(UCNS3D_GRIDS); index++)
        is_grid |= strcmp(name, UCNS3D_GRIDS[index]) == 0 && access(input_path, F_OK) == 0;
    free(input_path);
    return is_grid;
}

// The code in the header of the faces decides; sections 39 and 45 are not consulted.
static ZoneType get_fluent_zone_type(int64_t code) {
    const FluentType *type = FLUENT_TYPES;
    while (type->name && type->code != code)
        type++;
    return (ZoneType){type->kind, code == FACES_SHADOW || code == FACES_PERIODIC ||
                                      code == FACES_INTERFACE || code == FACES_AXIS};
}

static ZoneType get_zone_type(const RawZone *zone) {
    if (zone->fluent_type != 0)
        return get_fluent_zone_type(zone->fluent_type);
    if (zone->kind != KIND_UNKNOWN || zone->across_box) // from a boundary code
        return (ZoneType){zone->kind == KIND_SLIP_WALL ? KIND_SYMMETRY : zone->kind,
                          zone->across_box};
    const char *name = zone->name + strspn(zone->name, " ");
    for (size_t index = 0; index < COUNT_OF(NAME_PREFIXES); index++) {
        const char *prefix = NAME_PREFIXES[index].prefix;
        if (strncasecmp(name, prefix, strlen(prefix)) == 0)
            return NAME_PREFIXES[index].type;
    }
    return (ZoneType){.is_periodic = zone->periodic};
}

void ucns3d_classify_zones(RawMesh *raw) {
    // UCNS3D reads no periodic pairs. Those of the file are used unless they contradict a type.
    bool discards_pairs = false;
    for (size_t index = 0; index < raw->zones.count; index++) {
        const RawZone *zone = &raw->zones.items[index];
        discards_pairs |= zone->periodic && !get_zone_type(zone).is_periodic;
    }
    if (discards_pairs) {
        CLEAR(raw->pairings);
        CLEAR(raw->node_pairs);
        CLEAR(raw->face_pairs);
    }
    for (size_t index = 0; index < raw->zones.count; index++) {
        RawZone *zone = &raw->zones.items[index];
        ZoneType type = get_zone_type(zone);
        bool has_pairs = zone->periodic && !zone->across_box && !discards_pairs;
        zone->kind = type.kind;
        zone->periodic = type.is_periodic;
        zone->across_box = type.is_periodic && !has_pairs;
        zone->seam &= !type.is_periodic && type.kind == KIND_UNKNOWN;
    }
}
