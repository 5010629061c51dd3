#include "solver/coupled/variable.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/coupled/conditions.h"
#include "solver/coupled/linear/dense.h"

static bool needs_gradient(const Solver *solver, int quantity) {
    const Schemes *schemes = &solver->steady->schemes[quantity];
    if (quantity != VELOCITY)
        return quantity != EDDY_VISCOSITY;
    return solver->steady->model->equations > 0 || corrects_skew(solver) ||
           (schemes->correction > 0 && !solver->volumes.is_orthogonal) ||
           (schemes->convection != CONVECTION_LINEAR && schemes->convection != CONVECTION_UPWIND);
}

static Vector3 over_squared_length(Vector3 span) {
    return vector_scale(1 / vector_dot(span, span), span);
}

static void add_moment(double moment[3][3], Vector3 span) {
    Vector3 weighted = over_squared_length(span);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            moment[row][column] += weighted.at[row] * span.at[column];
}

// Where a boundary's value is taken to lie: one that follows the cell lies straight out from it.
static Vector3 outer_span(const Solver *solver, const OuterFace *face, int quantity) {
    ConditionType type = condition_at(solver, face, quantity)->type;
    return type == CONDITION_GRADIENT || type == CONDITION_SLIP || type == CONDITION_WALL_CELL
               ? vector_scale(face->distance, face->normal)
               : face->offset;
}

static void find_moments(const Solver *solver, int quantity, Variable *variable) {
    const Volumes *volumes = &solver->volumes;
    double(*moments)[3][3] = variable->moments =
        allocate((size_t)volumes->with_ghosts, sizeof *moments);
    for (const InnerFace *face = volumes->inner; face < volumes->inner + volumes->inner_count;
         face++)
        for (int side = 0; side < 2; side++)
            add_moment(moments[face->cells[side]], face->span);
    for (const OuterFace *face = volumes->outer; face < volumes->outer + volumes->outer_count;
         face++)
        add_moment(moments[face->cell], outer_span(solver, face, quantity));
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        if (volumes->flat_axis != NOT_FLAT)
            moments[cell][volumes->flat_axis][volumes->flat_axis] = 1;
        invert(3, 3, (double *)moments[cell]);
    }
}

// Where the line between two centres crosses their face at its centre and at right angles, Green
// and Gauss's gradient is of second order too, and cheaper.
static bool takes_least_squares(const Solver *solver, GradientScheme scheme) {
    return scheme.least_squares && (!solver->steady->corrects_skew || corrects_skew(solver));
}

void variable_create(Solver *solver, int quantity) {
    const Volumes *volumes = &solver->volumes;
    const Schemes *schemes = &solver->steady->schemes[quantity];
    Variable *variable = &solver->variables[quantity];
    ptrdiff_t width = variable->width = quantity_width(quantity);
    variable->values = NEW(double, volumes->with_ghosts *width);
    variable->given = NEW(double, volumes->outer_count *width);
    variable->outer = NEW(double, volumes->outer_count *width);
    variable->fixed = NEW(double, volumes->outer_count);
    if (!needs_gradient(solver, quantity))
        return;
    variable->gradient = variable->upwind_gradient = NEW(Vector3, volumes->with_ghosts * width);
    if (quantity != PRESSURE &&
        (schemes->gradient.least_squares != schemes->upwind_gradient.least_squares ||
         schemes->gradient.limiting != schemes->upwind_gradient.limiting))
        variable->upwind_gradient = NEW(Vector3, volumes->with_ghosts * width);
    if (schemes->limits_magnitude)
        variable->magnitude_gradient = NEW(Vector3, volumes->with_ghosts);
    if (takes_least_squares(solver, schemes->gradient) ||
        takes_least_squares(solver, schemes->magnitude_gradient) ||
        takes_least_squares(solver, schemes->upwind_gradient))
        find_moments(solver, quantity, variable);
}

void variable_free(Variable *variable) {
    if (variable->upwind_gradient != variable->gradient)
        free(variable->upwind_gradient);
    free(variable->gradient);
    free(variable->magnitude_gradient);
    free(variable->moments);
    free(variable->values);
    free(variable->given);
    free(variable->outer);
    free(variable->fixed);
}

INLINE void add_scaled(Vector3 *sum, double factor, Vector3 vector) {
    *sum = vector_add(*sum, vector_scale(factor, vector));
}

// Both kinds are sums of differences, each along a vector of its own.
INLINE void sum_differences(const Solver *solver, int quantity, const Variable *variable,
                            ptrdiff_t width, bool least_squares, Vector3 *restrict sums) {
    const Volumes *volumes = &solver->volumes;
    memset(sums, 0, (size_t)(volumes->with_ghosts * width) * sizeof *sums);
    for (const InnerFace *face = volumes->inner; face < volumes->inner + volumes->inner_count;
         face++) {
        Vector3 way = least_squares ? over_squared_length(face->span) : face->area;
        for (int component = 0; component < width; component++) {
            ptrdiff_t first = face->cells[0] * width + component;
            ptrdiff_t second = face->cells[1] * width + component;
            double rise = variable->values[second] - variable->values[first];
            add_scaled(&sums[first], least_squares ? rise : (1 - face->weight) * rise, way);
            add_scaled(&sums[second], least_squares ? rise : face->weight * rise, way);
        }
    }
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        Vector3 way = least_squares ? over_squared_length(outer_span(solver, face, quantity))
                                    : vector_scale(face->size, face->normal);
        for (int component = 0; component < width; component++) {
            ptrdiff_t own = face->cell * width + component;
            add_scaled(&sums[own], variable->outer[at * width + component] - variable->values[own],
                       way);
        }
    }
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        double per_volume = 1 / volumes->sizes[cell];
        for (Vector3 *sum = sums + cell * width; sum < sums + (cell + 1) * width; sum++) {
            const Vector3 *rows =
                least_squares ? (const Vector3 *)variable->moments[cell] : nullptr;
            *sum = rows ? (Vector3){{vector_dot(rows[0], *sum), vector_dot(rows[1], *sum),
                                     vector_dot(rows[2], *sum)}}
                        : vector_scale(per_volume, *sum);
        }
    }
}

typedef struct {
    double below, above; // how far the neighbours reach, from the cell's own value
    double share;
} Reach;

static void note_neighbour(Reach *range, double rise) {
    range->below = fmin(range->below, rise);
    range->above = fmax(range->above, rise);
}

static void note_face(Reach *range, double limiting, double rise) {
    double slack = (1 / limiting - 1) * (range->above - range->below);
    double room = rise > 0 ? range->above + slack : range->below - slack;
    if (fabs(rise) * range->share > fabs(room))
        range->share = room / rise;
}

// Barth and Jespersen's limiter.
static void limit(const Volumes *volumes, const Variable *variable, double limiting,
                  Vector3 *gradient) {
    ptrdiff_t width = variable->width;
    Reach *ranges = NEW(Reach, volumes->with_ghosts * width);
    for (ptrdiff_t at = 0; at < volumes->with_ghosts * width; at++)
        ranges[at].share = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (ptrdiff_t at = 0; at < volumes->inner_count * width; at++) {
            const InnerFace *face = &volumes->inner[at / width];
            for (int side = 0; side < 2; side++) {
                ptrdiff_t own = face->cells[side] * width + at % width;
                ptrdiff_t other = face->cells[1 - side] * width + at % width;
                if (pass == 0)
                    note_neighbour(&ranges[own], variable->values[other] - variable->values[own]);
                else
                    note_face(&ranges[own], limiting,
                              vector_dot(gradient[own],
                                         inner_offset(volumes, (local_index)(at / width), side)));
            }
        }
        for (ptrdiff_t at = 0; at < volumes->outer_count * width; at++) {
            const OuterFace *face = &volumes->outer[at / width];
            ptrdiff_t own = face->cell * width + at % width;
            if (pass == 0)
                note_neighbour(&ranges[own], variable->outer[at] - variable->values[own]);
            else
                note_face(&ranges[own], limiting, vector_dot(gradient[own], face->offset));
        }
    }
    for (ptrdiff_t at = 0; at < volumes->cells * width; at++)
        gradient[at] = vector_scale(ranges[at].share, gradient[at]);
    free(ranges);
}

// `variable` is that of `quantity`, or a field derived from it.
static void find_gradient(Solver *solver, int quantity, const Variable *variable,
                          GradientScheme scheme, Vector3 *gradient) {
    if (takes_least_squares(solver, scheme))
        sum_differences(solver, quantity, variable, variable->width, true, gradient);
    else if (variable->width == 3)
        sum_differences(solver, quantity, variable, 3, false, gradient);
    else
        sum_differences(solver, quantity, variable, 1, false, gradient);
    if (scheme.limiting > 0)
        limit(&solver->volumes, variable, scheme.limiting, gradient);
    solver_update_ghosts(solver, 3 * variable->width, gradient);
}

// `vectors` is [count]. Release the result with free().
static double *compute_squared_magnitudes(const Vector3 *vectors, local_index count) {
    double *squares = NEW(double, count);
    for (local_index index = 0; index < count; index++)
        squares[index] = vector_dot(vectors[index], vectors[index]);
    return squares;
}

static void update_magnitude_gradient(Solver *solver) {
    const Variable *velocity = &solver->variables[VELOCITY];
    Variable squares = {
        .width = 1,
        .values = compute_squared_magnitudes(velocities(solver), solver->volumes.with_ghosts),
        .outer = compute_squared_magnitudes(outer_velocities(solver), solver->volumes.outer_count),
        .moments = velocity->moments};
    find_gradient(solver, VELOCITY, &squares, solver->steady->schemes[VELOCITY].magnitude_gradient,
                  velocity->magnitude_gradient);
    free(squares.values);
    free(squares.outer);
}

// What follows the cell is moved to the face's centre. The pressure does have a gradient towards a
// wall or an inlet, so there it goes all the way.
static void move_outer_values(const Solver *solver, int quantity) {
    const Variable *variable = &solver->variables[quantity];
    for (local_index at = 0; at < solver->volumes.outer_count; at++) {
        const OuterFace *face = &solver->volumes.outer[at];
        double moves[3] = {};
        for (int component = 0; component < variable->width; component++)
            moves[component] = value_below(solver, variable, face, component) -
                               variable->values[face->cell * variable->width + component];
        if (quantity == PRESSURE &&
            condition_at(solver, face, PRESSURE)->type == CONDITION_GRADIENT)
            moves[0] = vector_dot(variable->gradient[face->cell], face->offset);
        double held = quantity != VELOCITY
                          ? 0
                          : (solver->fixed_normal[at] - variable->fixed[at]) *
                                vector_dot((Vector3){{moves[0], moves[1], moves[2]}}, face->normal);
        for (int component = 0; component < variable->width; component++)
            variable->outer[at * variable->width + component] +=
                (1 - variable->fixed[at]) * moves[component] - held * face->normal.at[component];
    }
}

void variable_update(Solver *solver, int quantity) {
    const Variable *variable = &solver->variables[quantity];
    const Schemes *schemes = &solver->steady->schemes[quantity];
    solver_update_ghosts(solver, variable->width, variable->values);
    conditions_apply(solver, quantity);
    if (!variable->gradient)
        return;
    find_gradient(solver, quantity, variable, schemes->gradient, variable->gradient);
    if (variable->upwind_gradient != variable->gradient)
        find_gradient(solver, quantity, variable, schemes->upwind_gradient,
                      variable->upwind_gradient);
    if (variable->magnitude_gradient)
        update_magnitude_gradient(solver);
    if (corrects_skew(solver) && quantity <= PRESSURE)
        move_outer_values(solver, quantity);
}
