#include "solver/scheme/stencil_choice.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/scheme/green_gauss.h"

// Limits on Fit.amplification. The stability test marches noise with them.
static constexpr double COMPACT_LIMIT = 3.2;
static constexpr double WIDE_OVER_SHAPED_LIMIT = 1.5;
static constexpr double CENTRAL_LIMIT = 10;
static constexpr double SECTOR_LIMIT = 100;
// Beyond this aspect ratio the nearest cells lie in one line or plane.
static constexpr double STRETCHED = 6;
// Members per unknown. Whole ties can swell a compact stencil, as from 38 to 56 on cubes at order
// 4, and it then damps more. It is cut back to the shell that holds the lean number.
static constexpr double SWOLLEN = 2.75;
static constexpr double LEAN = 1.65;
// Across a larger ratio of volumes, noise grows without full upwinding.
static constexpr double EVEN = 3.5;
// In viscous lengths.
static constexpr double DAMPED = 5;

typedef enum { COMPACT, WIDE, SHAPED, LAYERED, CANDIDATES } Candidate;

static const struct {
    Distance distance;
    int members_per_unknown, weight_power;
} RULES[CANDIDATES] = {
    [COMPACT] = {DISTANCE_PHYSICAL, 2, 2},
    [WIDE] = {DISTANCE_PHYSICAL, 3, 1},
    [SHAPED] = {DISTANCE_IN_FRAME, 3, 1},
    [LAYERED] = {DISTANCE_IN_LAYERS, 3, 1},
};

typedef struct {
    Viewpoint viewpoint;
    int highest_degree;
    bool settled;
    bool irregular; // stretched, or near a boundary
    Fit candidates[CANDIDATES];
    Fit sectors[MAX_SIDES];
} Attempts;

struct Chooser {
    const Domain *domain;
    const Geometry *geometry;
    StencilRules rules;
    bool any_open;
    Search *search;
    Fitter *fitter;
    int count, queued;
    Fit *queue[CHOICE_GROUP * MAX_SIDES];
    Attempts attempts[CHOICE_GROUP];
    StencilChoice choices[CHOICE_GROUP];
};

Chooser *chooser_create(const Domain *domain, const Geometry *geometry, StencilRules rules) {
    Chooser *chooser = NEW(Chooser, 1);
    chooser->domain = domain;
    chooser->geometry = geometry;
    chooser->rules = rules;
    for (int boundary = 0; boundary < domain->mesh.boundary_count; boundary++)
        chooser->any_open |= rules.open[boundary];
    chooser->search = search_create(domain, geometry);
    chooser->fitter = fitter_create(domain, geometry);
    return chooser;
}

void chooser_free(Chooser *chooser) {
    for (int i = 0; i < CHOICE_GROUP; i++) {
        for (int candidate = 0; candidate < CANDIDATES; candidate++)
            free(chooser->attempts[i].candidates[candidate].matrix);
        for (int side = 0; side < MAX_SIDES; side++)
            free(chooser->attempts[i].sectors[side].matrix);
    }
    search_free(chooser->search);
    fitter_free(chooser->fitter);
    free(chooser);
}

static void enqueue(Chooser *chooser, int i, Fit *fit, int weight_power) {
    fit->viewpoint = chooser->attempts[i].viewpoint;
    fit->points = &chooser->choices[i].points;
    fit->weight_power = weight_power;
    chooser->queue[chooser->queued++] = fit;
}

static void solve_queue(Chooser *chooser, int degree, bool ill_conditioned) {
    fitter_solve(chooser->fitter, degree, ill_conditioned, chooser->queued, chooser->queue);
    chooser->queued = 0;
}

static void try_candidate(Chooser *chooser, int i, Candidate candidate, int degree) {
    Fit *fit = &chooser->attempts[i].candidates[candidate];
    search_start(chooser->search, chooser->attempts[i].viewpoint, RULES[candidate].distance);
    int unknowns = TERM_COUNT(chooser->geometry->dimension, degree) - 1;
    search_nearest(chooser->search, RULES[candidate].members_per_unknown * unknowns, &fit->stencil);
    if (candidate == COMPACT && degree >= 3 && fit->stencil.count > SWOLLEN * unknowns)
        search_nearest(chooser->search, (int)(LEAN * unknowns), &fit->stencil);
    // Weights that favour the nearest cells make a one-sided fit unstable on tetrahedra.
    if (candidate == LAYERED && search_met_boundary(chooser->search))
        for (int member = 0; member < fit->stencil.count; member++)
            fit->stencil.members[member].distance_squared = 1;
    enqueue(chooser, i, fit, RULES[candidate].weight_power);
}

static bool is_even(const Stencil *stencil) {
    for (int member = 0; member < stencil->count; member++)
        if (stencil->members[member].bulk > EVEN || stencil->members[member].bulk < 1 / EVEN)
            return false;
    return true;
}

static void accept_if_within(Chooser *chooser, int i, Candidate candidate, int degree,
                             double limit) {
    const Fit *fit = &chooser->attempts[i].candidates[candidate];
    if (fit->amplification > limit)
        return;
    chooser->attempts[i].settled = true;
    chooser->choices[i].degree = degree;
    chooser->choices[i].central = fit;
    chooser->choices[i].centred = candidate != LAYERED && is_even(&fit->stencil);
}

static bool open_and_regular(const Chooser *chooser, int i) {
    return !chooser->attempts[i].settled && !chooser->attempts[i].irregular;
}

static void choose_by_distance(Chooser *chooser) {
    int degree = chooser->geometry->degree;
    for (int i = 0; i < chooser->count; i++) {
        if (!open_and_regular(chooser, i))
            continue;
        try_candidate(chooser, i, COMPACT, degree);
        chooser->attempts[i].irregular = search_met_boundary(chooser->search);
        chooser->queued -= chooser->attempts[i].irregular;
    }
    solve_queue(chooser, degree, false);
    for (int i = 0; i < chooser->count; i++) {
        if (open_and_regular(chooser, i))
            accept_if_within(chooser, i, COMPACT, degree, COMPACT_LIMIT);
        if (open_and_regular(chooser, i)) {
            try_candidate(chooser, i, WIDE, degree);
            try_candidate(chooser, i, SHAPED, degree);
        }
    }
    solve_queue(chooser, degree, false);
    for (int i = 0; i < chooser->count; i++) {
        if (!open_and_regular(chooser, i))
            continue;
        const Fit *fits = chooser->attempts[i].candidates;
        bool wide = fits[WIDE].amplification <= WIDE_OVER_SHAPED_LIMIT * fits[SHAPED].amplification;
        accept_if_within(chooser, i, wide ? WIDE : SHAPED, degree, CENTRAL_LIMIT);
    }
}

static void take_green_gauss(Chooser *chooser, int i) {
    local_index cell = chooser->attempts[i].viewpoint.cell;
    int dimension = chooser->geometry->dimension;
    Vector3 weights[MAX_SIDES];
    green_gauss_weights(chooser->domain, chooser->geometry, cell, weights);
    Fit *fit = &chooser->attempts[i].candidates[LAYERED];
    RESERVE(fit->matrix, fit->matrix_capacity, MAX_SIDES * SPACE);
    fit->stencil.count = 0;
    fit->amplification = 0;
    for (int side = 0; side < domain_side_count(chooser->domain, cell); side++) {
        Link link = domain_links(chooser->domain, cell)[side];
        if (link.cell == NO_CELL)
            continue;
        Vector3 in_frame =
            symmetric_times(&chooser->geometry->shapes[cell].from_frame, weights[side]);
        for (int axis = 0; axis < dimension; axis++)
            fit->matrix[fit->stencil.count * dimension + axis] = in_frame.at[axis] + 0.0;
        fit->stencil.members[fit->stencil.count++] = (Member){link, 1, 1};
    }
    accept_if_within(chooser, i, LAYERED, 1, CENTRAL_LIMIT);
}

// A cell that no degree suits keeps degree 0.
static void choose_by_layers(Chooser *chooser) {
    for (int degree = chooser->geometry->degree; degree > 0; degree--) {
        for (int i = 0; i < chooser->count; i++)
            if (!chooser->attempts[i].settled && degree <= chooser->attempts[i].highest_degree)
                try_candidate(chooser, i, LAYERED, degree);
        solve_queue(chooser, degree, true);
        for (int i = 0; i < chooser->count; i++)
            if (!chooser->attempts[i].settled && degree <= chooser->attempts[i].highest_degree)
                accept_if_within(chooser, i, LAYERED, degree, CENTRAL_LIMIT);
    }
}

static void try_sectors(Chooser *chooser, int i, int degree) {
    Attempts *attempts = &chooser->attempts[i];
    const Fit *central = chooser->choices[i].central;
    bool physical =
        central == &attempts->candidates[COMPACT] || central == &attempts->candidates[WIDE];
    int size = (chooser->rules.sector_degree == 1 ? 3 : 2) *
               (TERM_COUNT(chooser->geometry->dimension, degree) - 1);
    search_start(chooser->search, attempts->viewpoint,
                 physical ? DISTANCE_PHYSICAL : DISTANCE_IN_FRAME);
    for (int side = 0; side < domain_side_count(chooser->domain, attempts->viewpoint.cell);
         side++) {
        Fit *fit = &attempts->sectors[side];
        fit->amplification = HUGE_VAL;
        if (domain_links(chooser->domain, attempts->viewpoint.cell)[side].cell == NO_CELL)
            continue;
        search_sector(chooser->search, side, size, &fit->stencil);
        if (fit->stencil.count > 0)
            enqueue(chooser, i, fit, 1);
    }
}

// A cell without a sector of the wanted degree tries lower ones. With none at all nothing would
// bound its polynomial, so it falls to degree 0.
static void choose_sectors(Chooser *chooser) {
    for (int degree = chooser->rules.sector_degree; degree > 0; degree--) {
        for (int i = 0; i < chooser->count; i++) {
            StencilChoice *choice = &chooser->choices[i];
            if (choice->sector_count == 0 && choice->degree >= degree) {
                choice->sector_degree = degree;
                try_sectors(chooser, i, degree);
            }
        }
        solve_queue(chooser, degree, degree > 2);
        for (int i = 0; i < chooser->count; i++) {
            StencilChoice *choice = &chooser->choices[i];
            const Attempts *attempts = &chooser->attempts[i];
            if (choice->sector_degree != degree)
                continue;
            for (int side = 0; side < domain_side_count(chooser->domain, attempts->viewpoint.cell);
                 side++)
                if (attempts->sectors[side].amplification <= SECTOR_LIMIT)
                    choice->sectors[choice->sector_count++] = &attempts->sectors[side];
        }
    }
    for (int i = 0; i < chooser->count && chooser->rules.sector_degree > 0; i++) {
        if (chooser->choices[i].sector_count == 0) {
            chooser->choices[i].degree = 0;
            chooser->choices[i].central = nullptr;
        }
    }
}

// Whether an open or closed boundary is reached by crossing at most `layers` faces between cells.
static bool near_boundary(const Chooser *chooser, local_index cell, bool open, int layers) {
    const MeshSide *sides = cell_sides(mesh_cell(&chooser->domain->mesh, cell));
    for (int side = 0; side < domain_side_count(chooser->domain, cell); side++) {
        local_index neighbour = domain_links(chooser->domain, cell)[side].cell;
        if (neighbour == NO_CELL
                ? chooser->rules.open[sides[side].boundary] == open
                : layers > 0 && near_boundary(chooser, neighbour, open, layers - 1))
            return true;
    }
    return false;
}

// A wave that enters through an open boundary meets a wholly downwind stencil, which is unstable
// above degree 1. Along a wall, noise grows above degree 3 unless the cells are stretched, or
// small enough for viscosity to damp it.
static int highest_degree(const Chooser *chooser, local_index cell, bool stretched) {
    int degree = chooser->geometry->degree;
    if (degree < 2) // which may have too few layers of ghosts to look through
        return degree;
    if (chooser->any_open && near_boundary(chooser, cell, true, 2))
        return near_boundary(chooser, cell, true, 0) ? 1 : 2;
    bool damped = chooser->geometry->shapes[cell].longest < DAMPED * chooser->rules.viscous_length;
    return degree > 3 && !stretched && !damped && near_boundary(chooser, cell, false, 1) ? 3
                                                                                         : degree;
}

const StencilChoice *choose_stencils(Chooser *chooser, const local_index *cells, int count) {
    chooser->count = count;
    for (int i = 0; i < count; i++) {
        Attempts *attempts = &chooser->attempts[i];
        StencilChoice *choice = &chooser->choices[i];
        attempts->viewpoint = viewpoint_of(chooser->domain, chooser->geometry, cells[i]);
        const CellShape *shape = &chooser->geometry->shapes[cells[i]];
        attempts->settled = chooser->geometry->degree == 0;
        bool stretched = shape->longest > STRETCHED * shape->shortest;
        attempts->highest_degree = highest_degree(chooser, cells[i], stretched);
        attempts->irregular = stretched || attempts->viewpoint.straightened ||
                              attempts->highest_degree < chooser->geometry->degree;
        choice->degree = choice->sector_degree = choice->sector_count = 0;
        choice->central = nullptr;
        choice->centred = false;
        choice->points.count = cell_face_points(chooser->geometry, &chooser->domain->mesh, cells[i],
                                                choice->points.at);
        if (chooser->rules.green_gauss && chooser->geometry->degree == 1)
            take_green_gauss(chooser, i);
    }
    choose_by_distance(chooser);
    choose_by_layers(chooser);
    choose_sectors(chooser);
    return search_was_cut_short(chooser->search) ? nullptr : chooser->choices;
}
