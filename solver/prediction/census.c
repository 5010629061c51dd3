#include "solver/prediction/census.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/scheme.h"
#include "solver/scheme/balance.h"
#include "solver/scheme/discretisation.h"
#include "solver/scheme/runge_kutta.h"
#include "solver/simulation/boundaries.h"

typedef struct {
    local_index *listed_by; // [cells] 1 + the last cell whose stencils held this one
    int count;
    local_index members[(1 + MAX_SIDES) * MAX_STENCIL];
} MemberSet;

// Returns the stencil's size.
static int16_t add_members(MemberSet *set, local_index cell, const Stencil *stencil) {
    for (int at = 0; at < stencil->count; at++) {
        local_index member = stencil->members[at].link.cell;
        if (set->listed_by[member] != cell + 1)
            set->members[set->count++] = member;
        set->listed_by[member] = cell + 1;
    }
    return (int16_t)stencil->count;
}

static CellCensus note_choice(const StencilChoice *choice, local_index cell, Sizes sizes,
                              MemberSet *set) {
    set->count = 0;
    BlockShape shape = {.sectors = (int16_t)choice->sector_count};
    if (choice->central)
        shape.members = add_members(set, cell, &choice->central->stencil);
    for (int sector = 0; sector < choice->sector_count; sector++) {
        int16_t members = add_members(set, cell, &choice->sectors[sector]->stencil);
        if (members > shape.sector_members)
            shape.sector_members = members;
    }
    CellCensus noted = {.members = NEW(local_index, set->count), .member_count = set->count};
    memcpy(noted.members, set->members, (size_t)set->count * sizeof *set->members);
    for (CellPart part = PART_STENCIL; part <= PART_BASIS_REACH; part++)
        noted.operator_bytes += (int)cell_part_bytes(part, shape, sizes);
    return noted;
}

// With the whole mesh at hand, no search is cut short.
static void choose_all(Census *census, const Geometry *geometry, StencilRules rules) {
    local_index cells = census->domain.owned_count;
#pragma omp parallel
    {
        Chooser *chooser = chooser_create(&census->domain, geometry, rules);
        MemberSet set = {.listed_by = NEW(local_index, cells)};
#pragma omp for schedule(dynamic)
        for (local_index first = 0; first < cells; first += CHOICE_GROUP) {
            int group = cells - first < CHOICE_GROUP ? cells - first : CHOICE_GROUP;
            const StencilChoice *choices = choose_consecutive(chooser, first, group);
            for (int i = 0; i < group; i++) {
                census->cells[first + i] = note_choice(&choices[i], first + i, census->sizes, &set);
                census->costs[first + i] = cell_cost(geometry, rules, &choices[i]);
            }
        }
        free(set.listed_by);
        chooser_free(chooser);
    }
}

static void measure_and_choose(const Case *settings, const BoundaryCondition *conditions,
                               Census *census) {
    const Mesh *mesh = &census->domain.mesh;
    StencilRules rules;
    Geometry geometry = discretisation_rules(&census->domain, &settings->scheme,
                                             viscous_length(&settings->flow), conditions, &rules);
    geometry_extend(&geometry, mesh);
    census->sizes = case_sizes(settings, mesh->dimension);
    census->stages = RUNGE_KUTTA[settings->time.method].stage_count;
    for (FaceShape shape = 0; shape < FACE_SHAPES; shape++)
        census->face_points[shape] = geometry.face_rules[shape].count;
    choose_all(census, &geometry, rules);
    geometry_free(&geometry);
    free((void *)rules.open);
}

bool census_take(const Case *settings, Mesh mesh, Census *census, Error *error) {
    *census = (Census){.domain = domain_create(MPI_COMM_SELF, mesh),
                       .cells = NEW(CellCensus, mesh.cell_count),
                       .costs = NEW(double, mesh.cell_count)};
    BoundaryCondition *conditions = NEW(BoundaryCondition, mesh.boundary_count);
    bool valid =
        geometry_supports(&mesh, settings->mesh.file ? settings->mesh.file : "the box", error) &&
        boundaries_resolve(settings, &mesh, conditions, error);
    if (valid)
        measure_and_choose(settings, conditions, census);
    free(conditions);
    return valid;
}

void census_free(Census *census) {
    for (local_index cell = 0; cell < census->domain.owned_count; cell++)
        free(census->cells[cell].members);
    free(census->cells);
    free(census->costs);
    domain_free(&census->domain);
}
