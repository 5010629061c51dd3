#include "solver/coupled/flow.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/coupled/transport.h"
#include "solver/coupled/turbulence.h"
#include "solver/coupled/variable.h"

static void set_viscosities(const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *eddies = &solver->variables[EDDY_VISCOSITY];
    double viscosity = solver->flow.kinematic_viscosity;
    for (local_index at = 0; at < volumes->inner_count; at++)
        solver->momentum.inner_diffusivity[at] =
            viscosity + (eddies->values ? between(&volumes->inner[at], eddies->values) : 0);
    for (local_index at = 0; at < volumes->outer_count; at++)
        solver->momentum.outer_diffusivity[at] =
            viscosity + (eddies->values ? eddies->outer[at] : 0);
}

// The fluxes of the interpolated velocity, and from them the mobility.
static void find_plain_fluxes(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *velocity = &solver->variables[VELOCITY];
    double *diffusion = solver->mobility;
    memset(solver->throughput, 0, (size_t)volumes->with_ghosts * sizeof(double));
    memset(diffusion, 0, (size_t)volumes->with_ghosts * sizeof(double));
    bool skewed = corrects_skew(solver);
    for (local_index at = 0; at < volumes->inner_count; at++) {
        const InnerFace *face = &volumes->inner[at];
        double flux = vector_dot(vector_between(face, velocities(solver), 1, 0), face->area);
        for (int axis = 0; skewed && axis < 3; axis++)
            flux +=
                face->area.at[axis] *
                vector_dot(vector_between(face, velocity->gradient, 3, axis), volumes->skews[at]);
        solver->inner_flux[at] = flux;
        for (int side = 0; side < 2; side++) {
            solver->throughput[face->cells[side]] += fabs(flux) / 2;
            diffusion[face->cells[side]] +=
                solver->momentum.inner_diffusivity[at] * face->conductance;
        }
    }
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        solver->outer_flux[at] =
            face->size * vector_dot(outer_velocities(solver)[at], face->normal);
        solver->throughput[face->cell] += fabs(solver->outer_flux[at]) / 2;
        diffusion[face->cell] += solver->momentum.outer_diffusivity[at] * face->size /
                                 face->distance * velocity->fixed[at];
    }
    for (local_index cell = 0; cell < volumes->cells; cell++)
        solver->mobility[cell] =
            volumes->sizes[cell] / (solver->throughput[cell] + diffusion[cell]);
    solver_update_ghosts(solver, 1, solver->mobility);
}

// Rhie and Chow (1983): a flux answers to the part of a face's pressure difference that the cells'
// gradients do not explain. That damps a checkerboard, and vanishes for a linear pressure.
static void find_fluxes(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *pressure = &solver->variables[PRESSURE];
    find_plain_fluxes(solver);
    memset(solver->mass_gains, 0, (size_t)volumes->with_ghosts * sizeof(double));
    for (local_index at = 0; at < volumes->inner_count; at++) {
        const InnerFace *face = &volumes->inner[at];
        double unexplained = pressure->values[face->cells[1]] - pressure->values[face->cells[0]] -
                             vector_dot(vector_between(face, pressure->gradient, 1, 0), face->span);
        solver->inner_flux[at] -= inner_leak(solver, face, 1) * unexplained;
        solver->mass_gains[face->cells[0]] += solver->inner_flux[at];
        solver->mass_gains[face->cells[1]] -= solver->inner_flux[at];
    }
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        if (pressure->fixed[at] > 0) {
            double rise =
                (pressure->outer[at] - pressure->values[face->cell]) / pressure->fixed[at];
            solver->outer_flux[at] -=
                outer_leak(solver, at) *
                (rise - vector_dot(pressure->gradient[face->cell], face->offset));
        }
        solver->mass_gains[face->cell] += solver->outer_flux[at];
    }
}

static void add_pressure(const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *pressure = &solver->variables[PRESSURE];
    Vector3 *residuals = (Vector3 *)solver->momentum.residuals;
    bool skewed = corrects_skew(solver);
    for (local_index at = 0; at < volumes->inner_count; at++) {
        const InnerFace *face = &volumes->inner[at];
        const local_index *cells = face->cells;
        double rise = pressure->values[cells[1]] - pressure->values[cells[0]];
        double skew =
            skewed ? vector_dot(vector_between(face, pressure->gradient, 1, 0), volumes->skews[at])
                   : 0;
        residuals[cells[0]] = vector_add(
            residuals[cells[0]], vector_scale((1 - face->weight) * rise + skew, face->area));
        residuals[cells[1]] =
            vector_add(residuals[cells[1]], vector_scale(face->weight * rise - skew, face->area));
    }
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        double rise = pressure->outer[at] - pressure->values[face->cell];
        residuals[face->cell] =
            vector_add(residuals[face->cell], vector_scale(rise * face->size, face->normal));
    }
}

// The stress of the transposed gradient, less 2/3 of its trace, on `area`. gradient[i] is that of
// the velocity along i.
static Vector3 transposed_stress(const Vector3 gradient[3], double viscosity, Vector3 area) {
    double trace = gradient[0].at[0] + gradient[1].at[1] + gradient[2].at[2];
    Vector3 force = vector_scale(-2.0 / 3 * trace, area);
    for (int axis = 0; axis < 3; axis++)
        force = vector_add(force, vector_scale(area.at[axis], gradient[axis]));
    return vector_scale(viscosity, force);
}

// With a uniform viscosity this is the gradient of the divergence, so laminar flow does without.
static void add_transposed_stress(const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *velocity = &solver->variables[VELOCITY];
    const double *eddies = solver->variables[EDDY_VISCOSITY].values;
    Vector3 *residuals = (Vector3 *)solver->momentum.residuals;
    for (const InnerFace *face = volumes->inner; face < volumes->inner + volumes->inner_count;
         face++) {
        const local_index *cells = face->cells;
        Vector3 force = {};
        for (int side = 0; side < 2; side++) {
            double viscosity = solver->flow.kinematic_viscosity + eddies[cells[side]];
            force = vector_add(
                force, transposed_stress(velocity->gradient + (ptrdiff_t)3 * cells[side],
                                         (side ? 1 - face->weight : face->weight) * viscosity,
                                         face->area));
        }
        residuals[cells[0]] = vector_subtract(residuals[cells[0]], force);
        residuals[cells[1]] = vector_add(residuals[cells[1]], force);
    }
    for (ptrdiff_t at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        Vector3 gradient[3];
        for (int axis = 0; axis < 3; axis++) {
            Vector3 inner = velocity->gradient[3 * face->cell + axis];
            double slope =
                (velocity->outer[3 * at + axis] - value_below(solver, velocity, face, axis)) /
                face->distance;
            gradient[axis] = vector_add(
                inner, vector_scale(slope - vector_dot(inner, face->normal), face->normal));
        }
        Vector3 force = transposed_stress(gradient, solver->momentum.outer_diffusivity[at],
                                          vector_scale(face->size, face->normal));
        Vector3 *leaving = (Vector3 *)solver->momentum.outer_diffusion + at;
        residuals[face->cell] = vector_subtract(residuals[face->cell], force);
        *leaving = vector_subtract(*leaving, force);
    }
}

void flow_evaluate(Solver *solver) {
    bool turbulent = solver->steady->model->equations > 0;
    timer_enter(&solver->timer, REGION_FLUX);
    variable_update(solver, VELOCITY);
    variable_update(solver, PRESSURE);
    if (turbulent)
        turbulence_evaluate(solver);
    timer_enter(&solver->timer, REGION_FLUX);
    set_viscosities(solver);
    find_fluxes(solver);
    timer_enter(&solver->timer, REGION_ASSEMBLY);
    transport(solver, VELOCITY, &solver->momentum);
    add_pressure(solver);
    if (turbulent)
        add_transposed_stress(solver);
    Vector3 *residuals = (Vector3 *)solver->momentum.residuals;
    for (local_index cell = 0; solver->forces && cell < solver->volumes.cells; cell++)
        residuals[cell] = vector_subtract(
            residuals[cell], vector_scale(solver->volumes.sizes[cell], solver->forces[cell]));
}

Vector3 flow_force(const Solver *solver, local_index face) {
    const OuterFace *outer = &solver->volumes.outer[face];
    return vector_add(
        ((const Vector3 *)solver->momentum.outer_diffusion)[face],
        vector_scale(solver->variables[PRESSURE].outer[face] * outer->size, outer->normal));
}

static double along(const Volumes *volumes, const double *correction, Vector3 vector) {
    double sum = 0;
    for (int at = 0; at < volumes->dimension; at++)
        sum += correction[at] * vector.at[volumes->axes[at]];
    return sum;
}

static void correct_fluxes(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    ptrdiff_t last = volumes->dimension;
    solver_update_ghosts(solver, volumes->dimension + 1, solver->correction);
    for (local_index at = 0; at < volumes->inner_count; at++) {
        const InnerFace *face = &volumes->inner[at];
        const double *first = solver->correction + face->cells[0] * (last + 1);
        const double *second = solver->correction + face->cells[1] * (last + 1);
        solver->inner_flux[at] -= face->weight * along(volumes, first, face->area) +
                                  (1 - face->weight) * along(volumes, second, face->area) -
                                  inner_leak(solver, face, 1) * (second[last] - first[last]);
    }
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        const double *own = solver->correction + face->cell * (last + 1);
        solver->outer_flux[at] -=
            (1 - solver->fixed_normal[at]) * face->size * along(volumes, own, face->normal) +
            outer_leak(solver, at) * own[last];
    }
}

void flow_correct(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    ptrdiff_t last = volumes->dimension;
    const MeshRegions *regions = &solver->regions;
    double *levels = NEW(double, regions->count); // keep the reference cells' pressures unchanged
    for (int region = 0; region < regions->count; region++)
        if (regions->reference_cell[region] != NO_CELL)
            levels[region] =
                solver->correction[regions->reference_cell[region] * (last + 1) + last];
    if (regions->closed_count > 0)
        solver_reduce(solver, MPI_SUM, regions->count, levels);
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        const double *correction = solver->correction + cell * (last + 1);
        for (int at = 0; at < last; at++)
            velocities(solver)[cell].at[volumes->axes[at]] -= correction[at];
        solver->variables[PRESSURE].values[cell] -=
            correction[last] - levels[regions->of_cell[cell]];
    }
    free(levels);
    if (solver->steady->model->equations > 0) // nothing else uses them before the next evaluation
        correct_fluxes(solver);
}
