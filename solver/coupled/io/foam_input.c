// Every rank streams an OpenFOAM case's lists, and keeps the values of its own cells and faces.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/coupled/io/input.h"
#include "solver/coupled/io/output.h"
#include "solver/mesh/formats/poly_mesh.h"

typedef struct {
    const Solver *solver;
    int *named; // [cells] how many of each one's sides have their face
} Naming;

static void name_sides(global_index face, const global_index cells[2], void *context) {
    const Naming *naming = context;
    const Domain *domain = &naming->solver->volumes.domain;
    for (int at = 0; at < 2; at++) {
        const CellAddress *address =
            cells[at] == NO_CELL ? nullptr : domain_find(domain, cells[at]);
        if (!address || address->cell >= domain->owned_count ||
            naming->named[address->cell] == domain_side_count(domain, address->cell))
            continue;
        size_t side = domain->link_start[address->cell] + (size_t)naming->named[address->cell]++;
        naming->solver->foam_faces[side] = at == 0 ? face : NOT_THE_OWNER;
    }
}

bool foam_describe(Solver *solver, Error *error) {
    const Domain *domain = &solver->volumes.domain;
    Steady *steady = solver->steady = solver->settings->foam;
    for (int boundary = 0; boundary < domain->mesh.boundary_count; boundary++) {
        for (int at = 0; at < steady->patch_count; at++)
            if (strcmp(steady->patches[at].name, domain->mesh.boundaries[boundary].name) == 0)
                solver->patches[boundary] = &steady->patches[at];
        if (!solver->patches[boundary])
            return fail_at(error, solver->settings->mesh.file, 0,
                           "it has changed since the case was read");
    }
    if (steady->unevaluated_functions && comm_rank(solver->comm) == 0)
        printf("Note: these function objects only compute output, and are not evaluated: %s\n",
               steady->unevaluated_functions);
    solver->foam_faces = NEW(global_index, domain->link_start[domain->owned_count]);
    Naming naming = {solver, NEW(int, domain->owned_count)};
    poly_mesh_visit_faces(solver->settings->mesh.file, name_sides, &naming, error);
    free(naming.named);
    return all_succeeded(solver->comm, error);
}

typedef struct {
    global_index item; // of a list
    local_index place; // that wants it
} Want;

static int by_item(const void *a, const void *b) {
    global_index first = ((const Want *)a)->item;
    global_index second = ((const Want *)b)->item;
    return (first > second) - (first < second);
}

// `wants` is [count], by item, and the list starts at item `first`. `values` is [places][width].
static void pick(const FoamValues *given, global_index first, size_t count, const Want *wants,
                 int width, double *values, Error *error) {
    Lexer lexer;
    ListReader list =
        given->list && count > 0 ? list_reopen(given->list, &lexer, error) : (ListReader){};
    double item[3];
    memcpy(item, given->uniform, sizeof item);
    for (const Want *want = wants; want < wants + count; want++) {
        for (; list.lexer && first <= want->item && lexer_ok(&lexer); first++) {
            list_reals(&list, item);
            for (int component = 0; component < width; component++)
                item[component] *= given->list_factor;
        }
        memcpy(values + (ptrdiff_t)want->place * width, item, (size_t)width * sizeof *item);
    }
    if (list.lexer)
        lexer_close(&lexer);
}

static void fill_cells(const Solver *solver, Error *error) {
    const Domain *domain = &solver->volumes.domain;
    Want *wants = NEW(Want, domain->owned_count);
    for (local_index at = 0; at < domain->owned_count; at++)
        wants[at] = (Want){domain->addresses[at].id, domain->addresses[at].cell};
    for (int quantity = 0; quantity < quantity_count(solver->steady); quantity++) {
        const FoamValues *given = &solver->steady->initial[quantity];
        if (given->list && given->list->count != domain->mesh.global_cells)
            error_set_at(error, given->list->path, given->list->line,
                         "internalField has %lld values, but the mesh has %lld cells",
                         (long long)given->list->count, (long long)domain->mesh.global_cells);
        pick(given, 0, (size_t)domain->owned_count, wants, quantity_width(quantity),
             solver->variables[quantity].values, error);
    }
    free(wants);
}

static void fill_faces(const Solver *solver, Error *error) {
    const Volumes *volumes = &solver->volumes;
    size_t count = (size_t)volumes->outer_count;
    Want *wants = NEW(Want, count);
    for (local_index at = 0; at < volumes->outer_count; at++)
        wants[at] = (Want){foam_face_of(solver, &volumes->outer[at]), at};
    qsort(wants, count, sizeof *wants, by_item);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int boundary = volumes->outer[wants[first].place].boundary;
        while (end < count && volumes->outer[wants[end].place].boundary == boundary)
            end++;
        const SteadyPatch *patch = solver->patches[boundary];
        for (int quantity = 0; quantity < quantity_count(solver->steady); quantity++)
            pick(&patch->conditions[quantity].given, patch->foam->first_face, end - first,
                 wants + first, quantity_width(quantity), solver->variables[quantity].given, error);
    }
    free(wants);
}

void foam_fill(Solver *solver, Error *error) {
    fill_cells(solver, error);
    fill_faces(solver, error);
}
