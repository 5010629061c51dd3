#include "solver/output/errors.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/simulation/averages.h"
#include "solver/simulation/diagnostics.h"

ErrorNorms error_norms(Simulation *simulation) {
    const Discretisation *discretisation = &simulation->discretisation;
    size_t count = (size_t)discretisation->domain.owned_count;
    size_t variables = (size_t)simulation->variables;
    double *exact = NEW(double, count *variables);
    flow_averages(discretisation, &simulation->flow, simulation->time, exact);
    const double *state = simulation_fetch_state(simulation);

    ErrorNorms norms = {};
    double *terms = NEW(double, 3 * count); // [power of the error][cell]
    for (size_t variable = 0; variable < variables; variable++) {
        double largest = 0;
        for (size_t cell = 0; cell < count; cell++) {
            size_t at = cell * variables + variable;
            double error = fabs(state[at] - exact[at]);
            terms[cell] = discretisation->geometry.shapes[cell].volume;
            terms[count + cell] = terms[cell] * error;
            terms[2 * count + cell] = terms[cell] * error * error;
            largest = fmax(largest, error);
        }
        double sums[3];
        host_sums(simulation, 3, (local_index)count, terms, sums);
        norms.of[variable].l1 = sums[1] / sums[0];
        norms.of[variable].l2 = sqrt(sums[2] / sums[0]);
        MPI_Allreduce(&largest, &norms.of[variable].linf, 1, MPI_DOUBLE, MPI_MAX, simulation->comm);
    }
    free(terms);
    free(exact);
    return norms;
}

static char *variable_name(int dimension, int variable) {
    if (variable > dimension + 1)
        return format_text("scalar_%d", variable - dimension - 1);
    if (variable > 0 && variable <= dimension)
        return format_text("momentum_%c", "xyz"[variable - 1]);
    return format_text("%s", variable == 0 ? "density" : "energy");
}

json_t *errors_json(Simulation *simulation) {
    ErrorNorms norms = error_norms(simulation);
    json_t *errors = json_object();
    // The scalars that formulas add to a built-in flow are no part of its solution.
    int variable_count = simulation->flow.exact ? simulation->variables : simulation->dimension + 2;
    for (int variable = 0; variable < variable_count; variable++) {
        char *name = variable_name(simulation->dimension, variable);
        // Left out where the exact solution is not finite.
        json_object_set_new(errors, name,
                            json_pack("{sf sf sf}", "l1", norms.of[variable].l1, "l2",
                                      norms.of[variable].l2, "linf", norms.of[variable].linf));
        free(name);
    }
    return errors;
}
