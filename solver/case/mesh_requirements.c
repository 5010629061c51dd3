#include "solver/case/mesh_requirements.h"

#include <stdlib.h>

#include "solver/base/memory.h"

void mesh_requirements_add(MeshRequirements *list, MeshCondition condition, const char *origin,
                           char *cause) {
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = (MeshRequirement){condition, format_text("%s", origin), cause};
}

void mesh_requirements_check(const MeshRequirements *list, MeshProperties mesh,
                             RefusalList *refusals) {
    const bool is_met[] = {[MESH_ANY] = true,
                           [MESH_IS_2D] = mesh.dimension == 2,
                           [MESH_IS_3D] = mesh.dimension == 3,
                           [MESH_HAS_BOUNDARY] = mesh.has_boundary,
                           [MESH_HAS_NO_INFLOW] = !mesh.has_inflow,
                           [MESH_HAS_PERIODIC_AXES] = mesh.has_periodic_axes};
    for (size_t index = 0; index < list->count; index++)
        if (!is_met[list->items[index].condition])
            refusals_add(refusals, list->items[index].origin, 0, "%s", list->items[index].cause);
}

void mesh_requirements_free(MeshRequirements *list) {
    for (size_t index = 0; index < list->count; index++) {
        free(list->items[index].origin);
        free(list->items[index].cause);
    }
    free(list->items);
    *list = (MeshRequirements){};
}
