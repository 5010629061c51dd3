#include "solver/driver/history.h"

#include "solver/case/formula/formulas.h"
#include "solver/files/draft.h"
#include "solver/files/names.h"
#include "solver/simulation/loads.h"

#define COLUMNS                                                                                    \
    "step,time,kinetic_energy,solenoidal_dissipation,dilatational_dissipation,mass,energy,"        \
    "residual"

static bool open_residual_rows(History *history, MPI_Comm comm, const char *directory,
                               Error *error) {
    Text columns;
    text_open(&columns);
    fputs("step", columns.stream);
    for (int equation = 0; equation < history->convergence.equation_count; equation++)
        fprintf(columns.stream, ",%s", get_equation_name(equation));
    bool opened = rows_open(&history->residual_rows, comm, directory, RESIDUALS_FILE,
                            text_piece(&columns).bytes, error);
    text_free(&columns);
    return opened;
}

bool history_open(History *history, const Simulation *simulation, const char *folder,
                  Error *error) {
    Text columns;
    text_open(&columns);
    fputs(has_walls(simulation) ? COLUMNS "," LOAD_COLUMNS : COLUMNS, columns.stream);
    for (int scalar = 0; scalar < simulation->flow.scalars; scalar++)
        fprintf(columns.stream, ",%s_mass", scalar_name(scalar));
    bool opened = rows_open(&history->rows, simulation->comm, folder, "history.csv",
                            text_piece(&columns).bytes, error);
    text_free(&columns);
    return opened && (history->convergence.tolerance == 0 ||
                      open_residual_rows(history, simulation->comm, folder, error));
}

static void add_rows(History *history, const Simulation *simulation, const VolumeMeans *means,
                     int64_t step, double time) {
    double residuals[MAX_EQUATION_COUNT] = {};
    for (int equation = 0; equation < history->convergence.equation_count; equation++)
        residuals[equation] = history->convergence.residuals[equation].latest;
    rows_add(&history->residual_rows, step, history->convergence.equation_count, residuals);
    double row[INTEGRALS + LOADS + MAX_SCALARS] = {time};
    int count = 1;
    for (int i = INTEGRAL_VOLUME + 1; i <= INTEGRAL_ENERGY; i++)
        row[count++] = means->of[i];
    row[count++] = residuals[EQUATION_MASS];
    if (has_walls(simulation)) {
        wall_loads(simulation, row + count);
        count += LOADS;
    }
    for (int scalar = 0; scalar < simulation->flow.scalars; scalar++)
        row[count++] = means->of[get_scalar_integral_row(simulation->sizes, SCALAR_MASS, scalar)];
    rows_add(&history->rows, step, count, row);
}

bool history_add_state(History *history, const Simulation *simulation, int64_t step, double time,
                       bool with_row, Error *error) {
    VolumeMeans means = volume_means(simulation);
    convergence_add_state(&history->convergence, simulation, &means, step);
    if (with_row)
        add_rows(history, simulation, &means, step, time);
    return physical_bounds_check(&history->bounds, simulation, &means, step, error);
}

void history_close(History *history, Error *error) {
    rows_close(&history->rows, error);
    rows_close(&history->residual_rows, error);
}
