// Each count is named after the function that it counts, in solver/kernels or solver/physics. A new
// scheme adds its terms to its kernel's function; test_flop_model then checks them against the
// instructions that run.
#include "solver/instruments/model.h"

#include "solver/scheme/runge_kutta.h"

static constexpr double INDEX = sizeof(local_index);
static constexpr double SINGLE = sizeof(float);
static constexpr double DOUBLE = sizeof(double);

static int stages(const Case *settings) {
    return RUNGE_KUTTA[settings->time.method].stage_count;
}

static int dot_flops(int d) {
    return 2 * d - 1;
}

static int heat_measure_flops(int d) {
    return dot_flops(d) + 3;
}

static int set_state_flops(int d) {
    return d + dot_flops(d) + 5;
}

static int smoothness_flops(int d, int terms) {
    int flops = 0;
    for (int a = 1; a < terms; a++) {
        flops += 3;
        for (int b = 1; b < a; b++)
            flops += 2 * terms_correlate(d, a, b);
    }
    return flops;
}

// For one variable.
static double blend_flops(const Workload *load) {
    int d = load->dimension;
    int unknowns = load->sizes.terms - 1;
    int sector_unknowns = load->sizes.sector_terms - 1;
    int per_cell = smoothness_flops(d, load->sizes.terms) + 15 + unknowns + 2 * sector_unknowns;
    int per_sector = smoothness_flops(d, load->sizes.sector_terms) + 8 + 2 * sector_unknowns;
    return load->cells * per_cell + load->sectors.count * per_sector;
}

static int to_basis_flops(const Workload *load, const Scheme *scheme) {
    int d = load->dimension;
    int primitive = 3 * d + dot_flops(d);
    return scheme->variables == VARIABLES_CONSERVED   ? 0
           : scheme->variables == VARIABLES_PRIMITIVE ? primitive
                                                      : primitive + d * dot_flops(d) + 7;
}

static int complete_flops(const Workload *load) {
    return 4 * (load->sizes.terms - 1) + (load->degree > 0);
}

// One sheet of every cell.
static double fit_flops(const Workload *load, const Scheme *scheme, int projection) {
    double members = load->central.members + load->sectors.members;
    double per_variable = members + 2 * (load->central.entries + load->sectors.entries) +
                          load->cells * complete_flops(load);
    if (scheme_blends(scheme))
        per_variable += blend_flops(load);
    return load->sizes.variables * per_variable + members * projection;
}

// The same, for refine_item. The way back from a basis costs about as much as the way in.
static double refine_flops(const Workload *load, const Scheme *scheme, int projection) {
    int variables = load->sizes.variables;
    int unknowns = load->sizes.terms - 1;
    double flops = load->cells * (variables * complete_flops(load) + unknowns * projection);
    if (scheme->reconstruction != RECONSTRUCTION_MUSCL)
        return flops;
    double bounds =
        load->sides + (scheme->limiter == LIMITER_EXTENDED_BOUNDS) * load->central.members;
    int slope_share = scheme->limiter == LIMITER_VENKATAKRISHNAN ? 12 : 1;
    double points = 2 * load->inner.points + load->boundary.points;
    return 2 * flops + bounds * (variables + projection) + points * variables * 2 * unknowns +
           load->cells * variables * (2 * slope_share + unknowns);
}

// The positivity limiter is counted as far as its bound, which clears all but the cells at a shock.
// The cascade's repeats are not counted.
static Cost reconstruction(const Workload *load, const Case *settings) {
    const Scheme *scheme = &settings->scheme;
    int variables = load->sizes.variables;
    int unknowns = load->sizes.terms - 1;
    double sheets = load->sizes.flow_sheets > 1 && load->cells > 0 ? load->sides / load->cells : 1;
    int to_basis = to_basis_flops(load, scheme);
    double flops = scheme_blends(scheme) ? sheets * fit_flops(load, scheme, to_basis)
                                         : fit_flops(load, scheme, 0);
    flops += load->sizes.scalar_sheets *
             (load->cells * variables + fit_flops(load, scheme, 3 * variables));
    if (to_basis > 0 || scheme->reconstruction == RECONSTRUCTION_MUSCL)
        flops += sheets * refine_flops(load, scheme, to_basis) +
                 load->sizes.scalar_sheets * refine_flops(load, scheme, 0);
    int surely_positive = variables + 2 * heat_measure_flops(load->dimension) + 4;
    int set_basis = to_basis > 0 ? 2 * (set_state_flops(load->dimension) + 20) : 0;
    flops += sheets * load->cells * (surely_positive + set_basis);

    double members = load->central.members + load->sectors.members;
    double operators = load->central.entries * DOUBLE + load->sectors.entries * SINGLE +
                       load->cells * unknowns * (DOUBLE + SINGLE);
    double averages = (load->cells + load->stencil_ghosts) * (variables + load->sizes.scalars);
    double polynomials =
        load->cells * load->sizes.terms * (sheets * variables + load->sizes.scalars);
    return (Cost){stages(settings) * flops, stages(settings) * (operators + members * INDEX +
                                                                (averages + polynomials) * DOUBLE)};
}

static int evaluate_flops(const Workload *load, bool slopes) {
    int d = load->dimension;
    int lower = load->degree - 2;
    int value = 2 * (load->sizes.terms - 1);
    if (!slopes || lower < 0)
        return value;
    return value + 2 * (d * (lower + 1) + (d - 1) * TERM_COUNT(2, lower) +
                        (d == 3 ? TERM_COUNT(3, lower) : 0));
}

static int state_at_flops(const Workload *load, bool viscous) {
    int d = load->dimension;
    int transform = d * dot_flops(d);
    int set_gradients = 1 + d * (5 * d + 4);
    return transform + load->sizes.variables * evaluate_flops(load, viscous) + set_state_flops(d) +
           (viscous ? set_gradients + (d + 1) * transform : 0);
}

static int riemann_flux_flops(int d, const Scheme *scheme) {
    int correct_for_low_mach = scheme->low_mach ? 12 * d + 14 : 0;
#define FLOPS(choice, name, function, for_each_axis, besides)                                      \
    [choice] = (for_each_axis) * d + (besides),
    const int flops[] = {RIEMANN_SOLVERS(FLOPS)};
    return correct_for_low_mach + flops[scheme->riemann];
}

// Every boundary condition is counted as a mirror. Each sheet of scalars finds the flow's flux
// anew.
static int point_flux_flops(const Workload *load, const Scheme *scheme, bool viscous,
                            bool on_boundary) {
    int d = load->dimension;
    int transform = d * dot_flops(d);
    int geometry = (d == 3 ? 33 : 4) + dot_flops(d) + 2 + d;
    int mirror_state = 4 * d * (viscous ? 2 * d + 2 : 1);
    int states = state_at_flops(load, viscous) +
                 (on_boundary ? mirror_state : d + state_at_flops(load, viscous));
    int add_viscous_flux = viscous ? 6 * d * d + 14 * d + 14 : 0;
    int use_green_gauss = load->sizes.gradients ? 4 * d * (d + 1) : 0;
    int relieve_upwinding = scheme->upwinding < 1 && !on_boundary ? 2 * d * d + 8 * d + 30 : 0;
    int flow = geometry + states + relieve_upwinding + riemann_flux_flops(d, scheme) +
               add_viscous_flux + use_green_gauss + 1 + 2 * load->sizes.variables;
    int fraction_at = transform + evaluate_flops(load, viscous) + 2 +
                      (viscous ? transform + 2 * dot_flops(d) + 4 : 0);
    return flow * (load->sizes.scalars > 0 ? load->sizes.scalar_sheets : 1) +
           load->sizes.scalars * ((on_boundary ? 1 : 2) * fraction_at + 10);
}

static Cost fluxes(const Workload *load, const Case *settings, bool on_boundary) {
    const FaceWork *faces = on_boundary ? &load->boundary : &load->inner;
    int d = load->dimension;
    int variables = load->sizes.variables;
    bool viscous = settings->flow.equations == EQUATIONS_NAVIER_STOKES;
    double flops = faces->points * point_flux_flops(load, &settings->scheme, viscous, on_boundary) +
                   faces->count * (viscous ? dot_flops(d) + 2 : 0);
    int frame = d * (d + 1) / 2;
    int carried = variables + load->sizes.scalars;
    double flow_polynomials =
        load->sizes.flow_sheets > 1 ? faces->count * (on_boundary ? 1 : 2) : faces->cells;
    double doubles =
        (flow_polynomials * variables + faces->cells * load->sizes.scalars) * load->sizes.terms +
        faces->cells * frame + faces->geometry + faces->count * carried;
    return (Cost){stages(settings) * flops,
                  stages(settings) * (doubles * DOUBLE + faces->count * 2 * INDEX)};
}

// The stages, and then the next time step.
static Cost update(const Workload *load, const Case *settings) {
    int d = load->dimension;
    int variables = load->sizes.variables * (1 + load->sizes.scalar_sheets);
    const RungeKutta *method = &RUNGE_KUTTA[settings->time.method];
    int local = settings->time.stepping == STEPPING_LOCAL;
    int flops = set_state_flops(d) + 13 + 2 * d + heat_measure_flops(d);
    int doubles = variables + d + 2;
    for (int stage = 0; stage < method->stage_count; stage++) {
        int releases = method->stages[stage].release != 0;
        int carries =
            method->stages[stage].carry_change != 0 || method->stages[stage].carry_rate != 0;
        flops += 1 + local + variables * (3 + 2 * (stage > 0) + 2 * releases + 4 * carries) +
                 heat_measure_flops(d);
        doubles += 1 + local + variables * (4 + (stage == 0) + releases + 2 * carries);
    }
    double inflow_bytes = load->sides * (INDEX + SINGLE) +
                          (load->inner.count + load->boundary.count) * variables * DOUBLE;
    return (Cost){load->cells * flops + stages(settings) * load->sides * 2 * variables,
                  load->cells * doubles * DOUBLE + stages(settings) * inflow_bytes};
}

Cost kernel_cost(Region region, const Workload *load, const Case *settings) {
    switch (region) {
    case REGION_RECONSTRUCTION:
        return reconstruction(load, settings);
    case REGION_FLUX:
    case REGION_BOUNDARY:
        return fluxes(load, settings, region == REGION_BOUNDARY);
    case REGION_UPDATE:
        return update(load, settings);
    case REGION_HALO_PACK:
        return (Cost){0, stages(settings) *
                             (load->halo_records * INDEX + 2 * load->halo_doubles * DOUBLE)};
    default:
        return (Cost){0, 0};
    }
}
