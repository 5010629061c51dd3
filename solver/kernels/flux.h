// The flux through a face: both cells' polynomials are evaluated at each of its points, so no face
// state or basis value is ever stored.
#pragma once

#include "solver/kernels/scalar_flux.h"
#include "solver/physics/boundary.h"
#include "solver/physics/riemann.h"
#include "solver/physics/upwinding.h"

// The outer states that differ from face to face.
INLINE void set_local_outside(const Store *store, const FaceView *face, double time,
                              FacePoint *point) {
    const Layout *layout = &store->layout;
    real values[VARIABLES];
    if (face->condition->type == BOUNDARY_INITIAL) {
        gather(cell_rows(layout, RECORD_INITIAL, VARIABLES, 0, face->cells[LEFT]), 0, VARIABLES,
               values);
        set_state(&store->gas, values, 1 / values[DENSITY], &point->states[RIGHT]);
    } else if (face->condition->type == BOUNDARY_SHOCK) {
        gather(cell_rows(layout, RECORD_CENTROID, DIMENSION, 0, face->cells[LEFT]), 0, DIMENSION,
               values);
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            values[axis] += point->positions[LEFT][axis];
        set_moving_shock(&store->gas, &store->shock, values, time, &point->states[RIGHT]);
    }
}

// A cell at the end of the cascade has Rusanov's flux on all its faces, which keeps it positive.
INLINE void use_safe_flux(const Store *store, const FaceView *face, const FacePoint *point,
                          real flux[VARIABLES]) {
    mask last = larger(cascade_entry(&store->layout, face->cells[LEFT], CASCADE_ASKED),
                       cascade_entry(&store->layout, face->cells[RIGHT], CASCADE_ASKED)) >=
                (double)LEVEL_FIRST_ORDER;
    if (!any_lane(last))
        return;
    real safe[VARIABLES];
    rusanov_flux(&store->gas, &point->states[LEFT], &point->states[RIGHT], point->normal, safe);
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        flux[variable] = choose(last, safe[variable], flux[variable]);
}

// Replaces velocity, temperature and their gradients by those of each cell's Green-Gauss plane.
OUTLINED void use_green_gauss(const Store *store, const FaceView *face, FacePoint *point) {
    for (int side = LEFT; side <= RIGHT; side++) {
        PointState *state = &point->states[side];
        real planes[DIMENSION + 1][1 + DIMENSION];
        gather(gradient_rows(&store->layout, face->cells[side]), 0, GRADIENT_ENTRIES,
               (real *)planes);
        const real *position = point->positions[face->condition ? LEFT : side];
        UNROLLED
        for (int i = 0; i <= DIMENSION; i++) {
            *(i < DIMENSION ? &state->velocity[i] : &state->temperature) =
                planes[i][0] + dot(&planes[i][1], position, DIMENSION);
            UNROLLED
            for (int axis = 0; axis < DIMENSION; axis++)
                state->gradient[i][axis] = planes[i][1 + axis];
        }
    }
    if (face->condition && boundary_is_closed(face->condition->type))
        mirror_state(point->normal, true, &point->states[RIGHT]);
}

// Per area. `point` comes with its geometry.
INLINE void flow_flux(const Store *store, const FaceView *face, FluxCall call, bool usual,
                      bool viscous, FacePoint *point, real flux[VARIABLES]) {
    const Gas *gas = &store->gas;
    PointState *left = &point->states[LEFT];
    PointState *right = &point->states[RIGHT];
    state_at(gas, face->polynomials[LEFT], point->positions[LEFT], viscous, usual, left);
    if (call.on_boundary) {
        *right = *left;
        set_inviscid_states((BoundaryPoint){gas, &store->free_stream, face->condition,
                                            point->normal, viscous, left, right});
        set_local_outside(store, face, call.time, point);
    } else {
        state_at(gas, face->polynomials[RIGHT], point->positions[RIGHT], viscous, usual, right);
    }

    PointState met[2] = {*left, *right};
    if (viscous && !call.on_boundary && store->scheme.upwinding < 1)
        relieve_upwinding(gas, (1 - store->scheme.upwinding) * face->geometry[FACE_CENTRED],
                          &met[LEFT], &met[RIGHT]);
    if (usual)
        hllc_flux(gas, &met[LEFT], &met[RIGHT], point->normal, flux);
    else
        riemann_flux(gas, &store->scheme, met[LEFT], met[RIGHT], point->normal, flux);
    if (call.repeat)
        use_safe_flux(store, face, point, flux);
    if (!viscous)
        return;

    // A Green-Gauss plane is not limited, so its temperature is kept out of the viscosity.
    bool green_gauss = !usual && store->sizes.gradients;
    if (green_gauss) {
        point->viscosity = viscosity_between(gas, left, right);
        use_green_gauss(store, face, point);
    }
    if (call.on_boundary && face->condition->type == BOUNDARY_WALL)
        set_no_slip(&store->free_stream, face->condition, point->normal, left, right);
    if (!green_gauss)
        point->viscosity = viscosity_between(gas, left, right);
    add_viscous_flux(gas, left, right, point->normal, face->penalty, point->viscosity, flux);
}

// Returns the area element.
INLINE real place_point(const FaceView *face, const FaceRule *rule, int index, FacePoint *point) {
    patch_point(DIMENSION, face->geometry, rule->s[index], rule->t[index], point->positions[LEFT],
                point->normal);
    real area = root(dot(point->normal, point->normal, DIMENSION));
    real inverse_area = 1 / area;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        point->normal[axis] *= inverse_area;
        point->positions[RIGHT][axis] =
            point->positions[LEFT][axis] - face->geometry[FACE_SEPARATION + axis];
    }
    return area;
}

INLINE void view_face(const Store *store, Item item, bool on_boundary, bool usual,
                      PolynomialBuffer buffers[2], FaceView *face) {
    const Layout *layout = &store->layout;
    const local_index *entries = FACE_PART(const local_index, layout, item, PART_FACE_CELLS);
    load_entries(FACE_PART(const double, layout, item, PART_FACE_GEOMETRY), FACE_GEOMETRY,
                 face->geometry);
    const real *separation = face->geometry + FACE_SEPARATION;
    face->penalty = JUMP_PENALTY / root(dot(separation, separation, DIMENSION));
    face->condition = on_boundary ? &store->conditions[*AT(entries, FACE_RIGHT)] : nullptr;
    face->cells[LEFT] = AT(entries, FACE_LEFT);
    face->cells[RIGHT] = AT(entries, on_boundary ? FACE_LEFT : FACE_RIGHT);
    face->polynomials[LEFT] = fetch_polynomial(
        layout, face->cells[LEFT], usual ? nullptr : AT(entries, FACE_LEFT_SHEET), &buffers[LEFT]);
    face->polynomials[RIGHT] =
        on_boundary
            ? face->polynomials[LEFT]
            : fetch_polynomial(layout, face->cells[RIGHT],
                               usual ? nullptr : AT(entries, FACE_RIGHT_SHEET), &buffers[RIGHT]);
}

// Faces are listed from their earlier cell, so it is the later one that may not be in cache yet.
// A burst would stall, so each of an item's points fetches a share of the next item's lanes.
INLINE void prefetch_faces(const Layout *layout, Item item, int first_lane, int lanes) {
    const local_index *entries = FACE_PART(const local_index, layout, item, PART_FACE_CELLS);
    const double *geometry = FACE_PART(const double, layout, item, PART_FACE_GEOMETRY);
    for (int lane = first_lane; lane < first_lane + lanes && lane < LANES; lane++) {
        local_index left = AT(entries, FACE_LEFT)[lane];
        local_index right = AT(entries, FACE_RIGHT)[lane];
        local_index later = left > right ? left : right;
        prefetch_bytes(geometry + (ptrdiff_t)lane * FACE_GEOMETRY, FACE_GEOMETRY * sizeof(double));
        prefetch(cell_record(layout, RECORD_FRAME, SYMMETRIC_ENTRIES, 0, later));
        prefetch_polynomial(layout, later);
    }
}

// On a device a thread has registers for a few coefficients at a time, and would wait for DRAM
// again and again. So the threads of a face's points first request all its cache lines, in turn.
INLINE void prefetch_face_polynomials(const FaceView *face, int point, int point_count) {
    enum { LINE_ENTRIES = 128 / sizeof(double), LAST = COEFFICIENTS - 1 };
    NOT_UNROLLED
    for (int entry = point * LINE_ENTRIES; entry < LAST + LINE_ENTRIES;
         entry += point_count * LINE_ENTRIES)
        for (int side = LEFT; side <= RIGHT; side++)
            prefetch(face->polynomials[side].coefficients + (entry < LAST ? entry : LAST));
}

// The sum of the fluxes at `count` points of the item's faces, from `first` on. `sum` is
// [flux_width].
INLINE void flux_item(const Store *store, Item item, Item next, FaceShape shape, int first,
                      int count, FluxCall call, bool usual, bool viscous, real *sum) {
    PolynomialBuffer buffers[2];
    FaceView face;
    view_face(store, item, call.on_boundary, usual, buffers, &face);
    const FaceRule *rule = &store->face_rules[shape];
    if (ON_DEVICE && GPU_PREFETCH_POLYNOMIALS && usual)
        prefetch_face_polynomials(&face, first, rule->count);
    ScalarSide scalars[2];
    for (int side = LEFT; call.scalar_sheet > 0 && side <= RIGHT; side++)
        fetch_scalars(store, face.cells[side], call.scalar_sheet, call.on_boundary && side == RIGHT,
                      &scalars[side]);

    // -0 plus anything is that thing, so a sum of partial sums of one point each is the same.
    int width = call.scalar_sheet > 0 ? 2 * VARIABLES : VARIABLES;
    for (int variable = 0; variable < width; variable++)
        sum[variable] = splat(-0.0);
    FacePoint point = {};
    int lanes_per_point = (LANES + count - 1) / count;
    for (int index = first; index < first + count; index++) {
        if (!ON_DEVICE && usual)
            prefetch_faces(&store->layout, next, index * lanes_per_point, lanes_per_point);
        FORGET_MEMORY();
        real flux[2 * VARIABLES];
        real weight = rule->weight[index] * place_point(&face, rule, index, &point);
        flow_flux(store, &face, call, usual, viscous, &point, flux);
        if (call.scalar_sheet > 0)
            scalar_fluxes(store, &face, &point, scalars, call.scalar_sheet, flux[DENSITY],
                          flux + VARIABLES);
        for (int variable = 0; variable < width; variable++)
            sum[variable] += flux[variable] * weight;
    }
}

// Whether the cascade has changed a cell of one of the item's faces. Ghosts do not say, so faces on
// the rim are always done again.
INLINE bool face_needs_repeating(const Layout *layout, Item item, FaceKind kind) {
    const local_index *entries = FACE_PART(const local_index, layout, item, PART_FACE_CELLS);
    return kind == FACES_RIM ||
           any_lane(cascade_entry(layout, AT(entries, FACE_LEFT), CASCADE_CHANGED) > 0) ||
           (kind == FACES_INTERIOR &&
            any_lane(cascade_entry(layout, AT(entries, FACE_RIGHT), CASCADE_CHANGED) > 0));
}
