#include "solver/scheme/operators.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/halo.h"
#include "solver/scheme/balance.h"

// Enough for most hexahedral meshes at once; tetrahedra take a few more rounds.
enum { FIRST_LAYERS = 6, MORE_LAYERS = 3 };

typedef struct {
    int dimension;
    char *memory; // the tile's mapping
    size_t used;
} TileBuilder;

static void *take(TileBuilder *builder, size_t bytes) {
    size_t start = 0;
#pragma omp atomic capture
    {
        start = builder->used;
        builder->used += (bytes + 7) / 8 * 8;
    }
    return builder->memory + start;
}

static StencilOperator keep(TileBuilder *builder, const Fit *fit, int degree, bool single) {
    StencilOperator kept = {.members = fit->stencil.count,
                            .unknowns = TERM_COUNT(builder->dimension, degree) - 1};
    size_t entries = (size_t)kept.members * (size_t)kept.unknowns;
    kept.cells = take(builder, (size_t)kept.members * sizeof *kept.cells);
    kept.matrix = take(builder, entries * (single ? sizeof(float) : sizeof(double)));
    for (int member = 0; member < kept.members; member++)
        kept.cells[member] = fit->stencil.members[member].link.cell;
    if (single) {
        for (size_t entry = 0; entry < entries; entry++)
            ((float *)kept.matrix)[entry] = (float)fit->matrix[entry];
    } else {
        memcpy(kept.matrix, fit->matrix, entries * sizeof(double));
    }
    return kept;
}

static CellOperators keep_choice(TileBuilder *builder, const StencilChoice *choice) {
    CellOperators kept = {.centred = choice->centred, .sector_count = choice->sector_count};
    if (choice->central)
        kept.central = keep(builder, choice->central, choice->degree, false);
    for (int sector = 0; sector < choice->sector_count; sector++)
        kept.sectors[sector] = keep(builder, choice->sectors[sector], choice->sector_degree, true);
    return kept;
}

// Returns an empty tile if the ghost layers are too few. `choosers` is [threads].
static OperatorTile build_tile(const Domain *domain, const Geometry *geometry, StencilRules rules,
                               Chooser **choosers, int tile) {
    int count = tile_cell_count(domain, tile);
    // Room for the largest stencils that there can be; only what is used is ever touched.
    size_t room =
        (size_t)count *
        (sizeof(CellOperators) +
         MAX_STENCIL * ((size_t)geometry->terms * sizeof(double) +
                        MAX_SIDES * (size_t)TERM_COUNT(3, rules.sector_degree) * sizeof(float) +
                        sizeof(double)));
    TileBuilder builder = {geometry->dimension, pages_allocate(room), 0};
    CellOperators *cells = take(&builder, (size_t)count * sizeof *cells);
    bool abandoned = false;
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < count; first += CHOICE_GROUP) {
        bool skip = false;
#pragma omp atomic read
        skip = abandoned;
        int group = count - first < CHOICE_GROUP ? count - first : CHOICE_GROUP;
        const StencilChoice *choices = skip ? nullptr
                                            : choose_consecutive(choosers[omp_get_thread_num()],
                                                                 tile * TILE_CELLS + first, group);
        if (!choices) {
#pragma omp atomic write
            abandoned = true;
            continue;
        }
        for (int i = 0; i < group; i++) {
            cells[first + i] = keep_choice(&builder, &choices[i]);
            cells[first + i].cost = (int)cell_cost(geometry, rules, &choices[i]);
        }
    }
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t kept = abandoned ? 0 : (builder.used + page - 1) / page * page;
    if (kept < room)
        pages_release(builder.memory + kept, room - kept);
    return (OperatorTile){abandoned ? nullptr : cells, kept};
}

// Returns the number of tiles that still lack ghosts.
static int build_missing_tiles(const Domain *domain, const Geometry *geometry, StencilRules rules,
                               Operators *operators) {
    int threads = omp_get_max_threads();
    Chooser **choosers = NEW(Chooser *, threads);
    for (int thread = 0; thread < threads; thread++)
        choosers[thread] = chooser_create(domain, geometry, rules);
    int missing = 0;
    for (int tile = 0; tile < operators->tile_count; tile++) {
        if (!operators->tiles[tile].cells)
            operators->tiles[tile] = build_tile(domain, geometry, rules, choosers, tile);
        missing += !operators->tiles[tile].cells;
    }
    for (int thread = 0; thread < threads; thread++)
        chooser_free(choosers[thread]);
    free((void *)choosers);
    return missing;
}

static void note_reading(const Domain *domain, Operators *operators, CellOperators *cell,
                         local_index other) {
    if (other < domain->owned_count)
        return;
    cell->reads_ghosts = true;
#pragma omp atomic write
    operators->in_a_stencil[other] = true;
}

// Notes the cells that a stencil reads, and continues the hash of its cell.
static Hash survey_stencil(const Domain *domain, Operators *operators, CellOperators *cell,
                           const StencilOperator *stencil, size_t entry_size, Hash hash) {
    global_index ids[MAX_STENCIL];
    for (int member = 0; member < stencil->members; member++) {
        local_index other = stencil->cells[member];
        ids[member] = domain->ids[other];
        note_reading(domain, operators, cell, other);
    }
    size_t members = (size_t)stencil->members;
    hash = hash_bytes(hash.word[0], ids, members * sizeof *ids);
    return hash_bytes(hash.word[0], stencil->matrix,
                      members * (size_t)stencil->unknowns * entry_size);
}

static void survey(const Domain *domain, const Geometry *geometry, Operators *operators) {
    operators->in_a_stencil = NEW(bool, domain->mesh.cell_count);
    uint64_t *words = operators->hash.word;
    global_index reduced = 0;
    global_index cost = 0;
#pragma omp parallel for reduction(+ : reduced, cost, words[ : 2])
    for (local_index index = 0; index < domain->owned_count; index++) {
        CellOperators *cell = (CellOperators *)cell_operators(operators, index);
        Hash hash = {{(uint64_t)mesh_cell(&domain->mesh, index)->id}};
        hash = survey_stencil(domain, operators, cell, &cell->central, sizeof(double), hash);
        for (int sector = 0; sector < cell->sector_count; sector++)
            hash = survey_stencil(domain, operators, cell, &cell->sectors[sector], sizeof(float),
                                  hash);
        // Limiters and checks read the face neighbours, whether or not a stencil holds them.
        for (int side = 0; side < domain_side_count(domain, index); side++)
            note_reading(domain, operators, cell, domain_links(domain, index)[side].cell);
        words[0] += hash.word[0];
        words[1] += hash.word[1];
        cost += cell->cost;
        reduced += cell->central.unknowns < geometry->terms - 1;
    }
    operators->reduced_order_cells = reduced;
    operators->imbalance = cost_imbalance(domain->comm, cost);
}

static void find_centred_cells(const Domain *domain, Operators *operators) {
    double *flags = NEW(double, domain->near_count);
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        flags[cell] = cell_operators(operators, cell)->centred;
    halo_share_once(domain, flags);
    operators->centred = NEW(bool, domain->near_count);
    for (local_index cell = 0; cell < domain->near_count; cell++)
        operators->centred[cell] = flags[cell] != 0;
    free(flags);
}

void add_ghost_layers(Domain *domain, Geometry *geometry) {
    int first = geometry->degree < 2 ? geometry->degree + 1 : FIRST_LAYERS;
    for (int left = domain->near_count < 0 ? first : MORE_LAYERS; left > 0; left--)
        domain_grow(domain);
    geometry_extend(geometry, &domain->mesh);
}

Operators operators_build(Domain *domain, Geometry *geometry, StencilRules rules) {
    int tiles = (domain->owned_count + TILE_CELLS - 1) / TILE_CELLS;
    Operators operators = {.tile_count = tiles, .tiles = NEW(OperatorTile, tiles)};
    if (domain->near_count < 0)
        add_ghost_layers(domain, geometry);
    while (comm_sum(domain->comm, build_missing_tiles(domain, geometry, rules, &operators)))
        add_ghost_layers(domain, geometry);
    survey(domain, geometry, &operators);
    find_centred_cells(domain, &operators);
    return operators;
}

void operators_release_tile(Operators *operators, int tile) {
    pages_release(operators->tiles[tile].cells, operators->tiles[tile].bytes);
    operators->tiles[tile] = (OperatorTile){};
}

void operators_free(Operators *operators) {
    for (int tile = 0; tile < operators->tile_count; tile++)
        operators_release_tile(operators, tile);
    free(operators->tiles);
    free(operators->in_a_stencil);
    free(operators->centred);
    *operators = (Operators){};
}
