#include "solver/simulation/boundaries.h"

#include <stdio.h>
#include <string.h>

#include "solver/mesh/load.h"

typedef struct {
    char text[1024];
} NameList;

static void add_name(NameList *list, const char *name) {
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

static const BoundaryType TYPE_OF_KIND[] = {
    [KIND_WALL] = BOUNDARY_WALL,         [KIND_SLIP_WALL] = BOUNDARY_SLIP_WALL,
    [KIND_SYMMETRY] = BOUNDARY_SYMMETRY, [KIND_FAR_FIELD] = BOUNDARY_FAR_FIELD,
    [KIND_INFLOW] = BOUNDARY_INFLOW,     [KIND_OUTFLOW] = BOUNDARY_OUTFLOW};

// A name in another letter case will do, unless some boundary has exactly that name.
static bool names(const BoundarySetting *setting, const Mesh *mesh, int boundary) {
    for (int other = 0; other < mesh->boundary_count; other++)
        if (strcmp(setting->name, mesh->boundaries[other].name) == 0)
            return other == boundary;
    return strcasecmp(setting->name, mesh->boundaries[boundary].name) == 0;
}

// The type in a name such as "every wall", or KIND_UNKNOWN.
static BoundaryKind kind_named(const char *name) {
    static const char EVERY[] = "every ";
    for (BoundaryKind kind = KIND_WALL; kind <= KIND_OUTFLOW; kind++)
        if (strncasecmp(name, EVERY, strlen(EVERY)) == 0 &&
            strcasecmp(name + strlen(EVERY), BOUNDARY_KIND_NAMES[kind]) == 0)
            return kind;
    return KIND_UNKNOWN;
}

static bool check_mesh_requirements(const Case *settings, const Mesh *mesh, Error *error) {
    MeshProperties properties = {.dimension = mesh->dimension,
                                 .has_boundary = mesh->boundary_count > 0,
                                 .has_periodic_axes =
                                     mesh_has_periodic_axes(mesh, settings->mesh.box.periodic)};
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++) {
        BoundaryKind kind = mesh->boundaries[boundary].kind;
        properties.has_inflow |= kind == KIND_INFLOW || kind == KIND_FAR_FIELD;
    }
    RefusalList refusals = {};
    mesh_requirements_check(&settings->mesh_requirements, properties, &refusals);
    return refusals_finish(&refusals, error);
}

bool boundaries_resolve(const Case *settings, const Mesh *mesh, BoundaryCondition *conditions,
                        Error *error) {
    if (!check_mesh_requirements(settings, mesh, error))
        return false;
    NameList all = {};
    NameList unset = {};
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++) {
        const MeshBoundary *given = &mesh->boundaries[boundary];
        bool set = given->kind != KIND_UNKNOWN;
        conditions[boundary] =
            (BoundaryCondition){.type = TYPE_OF_KIND[given->kind], .pressure = 1};
        for (int i = 0; set && i < settings->boundary_count; i++)
            if (kind_named(settings->boundaries[i].name) == given->kind)
                conditions[boundary] = settings->boundaries[i].condition;
        for (int i = 0; i < settings->boundary_count; i++) {
            if (names(&settings->boundaries[i], mesh, boundary)) {
                conditions[boundary] = settings->boundaries[i].condition;
                set = true;
            }
        }
        add_name(&all, given->name);
        if (!set)
            add_name(&unset, given->name);
    }
    for (int i = 0; i < settings->boundary_count; i++) {
        const BoundarySetting *setting = &settings->boundaries[i];
        bool found = kind_named(setting->name) != KIND_UNKNOWN;
        for (int boundary = 0; boundary < mesh->boundary_count; boundary++)
            found |= names(setting, mesh, boundary);
        if (!found)
            return fail_at(error, setting->origin, 0, "the mesh has no boundary '%s'; it has %s",
                           setting->name, all.text[0] ? all.text : "none");
    }
    if (unset.text[0])
        return fail_at(
            error, settings->mesh.file ? settings->mesh.file : settings->path, 0,
            "these boundaries are not periodic and have no condition: %s. Give each one "
            "under [boundaries], as in NAME = wall%s",
            unset.text,
            strcmp(all.text, "unnamed") == 0 ? ", or set mesh.periodic to the periodic axes" : "");
    return true;
}
