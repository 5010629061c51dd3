#include "solver/driver/step_times.h"

#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/quantile.h"

enum { WHOLE_STEP = REGION_COUNT - FIRST_KERNEL_REGION };

void step_times_note(StepTimes *times, const Timer *timer, int64_t timed_steps) {
    if (timed_steps == 1)
        memset(times->before, 0, sizeof times->before);
    times->count = timed_steps;
    // Reservoir sampling. Fibonacci hashing stands in for a random number, and falls in step with
    // no period of the output.
    double draw = (double)((uint64_t)timed_steps * 0x9e3779b97f4a7c15U >> 11) * 0x1p-53;
    int64_t slot =
        timed_steps <= KEPT_STEPS ? timed_steps - 1 : (int64_t)(draw * (double)timed_steps);
    if (slot < KEPT_STEPS) {
        times->seconds[WHOLE_STEP][slot] = 0;
        for (Region region = FIRST_KERNEL_REGION; region < REGION_COUNT; region++) {
            double spent = timer->seconds[region] - times->before[region];
            times->seconds[region - FIRST_KERNEL_REGION][slot] = spent;
            times->seconds[WHOLE_STEP][slot] += spent;
        }
    }
    memcpy(times->before, timer->seconds, sizeof times->before);
}

// As with the means, a kernel's figure is the mean rank's and the step's is the slowest rank's.
static json_t *quantiles_json(const StepTimes *times, int row, MPI_Comm comm) {
    static const char *const NAMES[] = {"least", "lower_quartile", "median", "upper_quartile",
                                        "most"};
    size_t count = times->count < KEPT_STEPS ? (size_t)times->count : KEPT_STEPS;
    double sorted[KEPT_STEPS];
    memcpy(sorted, times->seconds[row], count * sizeof *sorted);
    sort_numbers(sorted, count);
    double values[COUNT_OF(NAMES)];
    for (size_t at = 0; at < COUNT_OF(NAMES); at++)
        values[at] =
            quantile(sorted, count, (double)at / 4) / (row == WHOLE_STEP ? 1 : comm_size(comm));
    MPI_Allreduce(MPI_IN_PLACE, values, COUNT_OF(NAMES), MPI_DOUBLE,
                  row == WHOLE_STEP ? MPI_MAX : MPI_SUM, comm);
    json_t *quantiles = json_object();
    for (size_t at = 0; at < COUNT_OF(NAMES); at++)
        json_object_set_new(quantiles, NAMES[at], json_real(values[at]));
    return quantiles;
}

void step_times_add_to_record(json_t *record, const StepTimes *times, MPI_Comm comm) {
    if (times->count == 0)
        return;
    json_object_set_new(record, "step_quantiles", quantiles_json(times, WHOLE_STEP, comm));
    for (int row = 0; row < WHOLE_STEP; row++)
        json_object_set_new(json_object_get(json_object_get(record, "kernels"),
                                            region_name((Region)(FIRST_KERNEL_REGION + row))),
                            "step_quantiles", quantiles_json(times, row, comm));
}
