#include "solver/simulation/convergence.h"

#include <float.h>

#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"
#include "solver/instruments/timings.h"

// The residuals must stay within the tolerance for 1 / WINDOW_DIVISOR of all steps. The window thus
// grows with the time scale of the flow, as the period of an oscillating residual does.
enum { MIN_WINDOW_STEPS = 10, WINDOW_DIVISOR = 20 };

// A residual that changes the state by less than this fraction in a local time step.
static constexpr double ROUNDING_FRACTION = 64 * DBL_EPSILON;

Convergence convergence_create(const Simulation *simulation) {
    return (Convergence){.tolerance = simulation->settings->time.residual,
                         .equation_count = FIRST_SCALAR_EQUATION + simulation->sizes.scalars};
}

const char *get_equation_name(int equation) {
    static const char *const NAMES[FIRST_SCALAR_EQUATION] = {"mass", "momentum", "energy"};
    return equation < FIRST_SCALAR_EQUATION ? NAMES[equation]
                                            : scalar_name(equation - FIRST_SCALAR_EQUATION);
}

static void update_residual(Residual *residual, double mean_square, double mean_square_scale) {
    residual->latest = sqrt(mean_square);
    residual->largest = fmax(residual->largest, residual->latest);
    residual->rounding_level = ROUNDING_FRACTION * sqrt(mean_square_scale);
}

static double compute_relative_residual(const Residual *residual) {
    if (!isfinite(residual->latest))
        return HUGE_VAL;
    return residual->latest <= residual->rounding_level ? 0 : residual->latest / residual->largest;
}

static int find_worst_equation(const Convergence *convergence) {
    int worst = 0;
    for (int equation = 1; equation < convergence->equation_count; equation++)
        if (compute_relative_residual(&convergence->residuals[equation]) >
            compute_relative_residual(&convergence->residuals[worst]))
            worst = equation;
    return worst;
}

double convergence_get_relative_residual(const Convergence *convergence) {
    return compute_relative_residual(&convergence->residuals[find_worst_equation(convergence)]);
}

void convergence_add_state(Convergence *convergence, const Simulation *simulation,
                           const VolumeMeans *means, int64_t step) {
    Residual *residuals = convergence->residuals;
    const double *mean = means->of;
    double mass_scale = mean[INTEGRAL_SQUARED_MASS_SCALE];
    double energy_scale = mean[INTEGRAL_SQUARED_ENERGY_SCALE];
    update_residual(&residuals[EQUATION_MASS], mean[INTEGRAL_SQUARED_RESIDUAL], mass_scale);
    // sqrt(density * energy) bounds the momentum, and does not vanish in a gas at rest.
    update_residual(&residuals[EQUATION_MOMENTUM], mean[INTEGRAL_SQUARED_MOMENTUM_RESIDUAL],
                    sqrt(mass_scale) * sqrt(energy_scale));
    update_residual(&residuals[EQUATION_ENERGY], mean[INTEGRAL_SQUARED_ENERGY_RESIDUAL],
                    energy_scale);
    Sizes sizes = simulation->sizes;
    for (int scalar = 0; scalar < sizes.scalars; scalar++)
        update_residual(&residuals[FIRST_SCALAR_EQUATION + scalar],
                        mean[get_scalar_integral_row(sizes, SCALAR_SQUARED_RESIDUAL, scalar)],
                        mean[get_scalar_integral_row(sizes, SCALAR_SQUARED_SCALE, scalar)]);
    if (convergence_get_relative_residual(convergence) > convergence->tolerance)
        convergence->first_step_within_tolerance = step + 1;
}

static int64_t compute_window_steps(int64_t step) {
    return step / WINDOW_DIVISOR > MIN_WINDOW_STEPS ? step / WINDOW_DIVISOR : MIN_WINDOW_STEPS;
}

bool convergence_is_reached(const Convergence *convergence, int64_t step) {
    return convergence->tolerance > 0 &&
           step - convergence->first_step_within_tolerance >= compute_window_steps(step);
}

char *convergence_describe_failure(const Convergence *convergence, int64_t step) {
    if (convergence->first_step_within_tolerance > step)
        return format_text("the %s residual is %.2e of its largest value, and time.residual is %g",
                           get_equation_name(find_worst_equation(convergence)),
                           convergence_get_relative_residual(convergence), convergence->tolerance);
    return format_text("the residuals have been within time.residual = %g for %lld steps, and "
                       "%lld consecutive steps are required",
                       convergence->tolerance,
                       (long long)(step - convergence->first_step_within_tolerance),
                       (long long)compute_window_steps(step));
}

json_t *convergence_export_residuals(const Convergence *convergence) {
    json_t *residuals = json_object();
    for (int equation = 0; equation < convergence->equation_count; equation++) {
        const Residual *residual = &convergence->residuals[equation];
        json_t *entry = json_object();
        set_real(entry, "latest", residual->latest);
        set_real(entry, "largest", residual->largest);
        set_real(entry, "rounding_level", residual->rounding_level);
        json_object_set_new(residuals, get_equation_name(equation), entry);
    }
    return residuals;
}

void convergence_import_residuals(Convergence *convergence, const json_t *residuals) {
    for (int equation = 0; equation < convergence->equation_count; equation++) {
        Residual *residual = &convergence->residuals[equation];
        json_unpack(json_object_get(residuals, get_equation_name(equation)), "{s?f s?f s?f}",
                    "latest", &residual->latest, "largest", &residual->largest, "rounding_level",
                    &residual->rounding_level);
    }
}
