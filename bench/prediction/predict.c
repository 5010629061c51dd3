#include "bench/prediction/predict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/prediction/results_file.h"
#include "bench/prediction/table.h"
#include "solver/base/memory.h"

// A user's own profile may not be at hand any more. Its name and cores are in the study's record.
static void read_home(const Measured *measured, const Machine *here, Machine *home) {
    Error absent = {};
    if (!machine_read(measured->machine, home, &absent)) {
        machine_free(home);
        *home = (Machine){.name = format_text("%s", measured->machine), .cores = here->cores};
    }
    if (measured->cores > 0)
        home->cores.count = measured->cores;
}

static bool check_any_predicted(const Forecast *forecast, Error *error) {
    for (size_t at = 0; at < forecast->count; at++)
        if (!forecast->series[at].is_check && forecast->series[at].count > 0)
            return true;
    return fail(error, STATUS_NOT_RUN, "nothing could be predicted for these nodes of %s",
                forecast->target->name);
}

static bool carry_out(Forecast *forecast, const char *folder, Error *error) {
    if (!forecast_plan(forecast, error) ||
        !surveys_run(&forecast->surveys, folder, &forecast->notes, error))
        return false;
    for (size_t at = 0; at < forecast->count; at++)
        if (!series_evaluate(&forecast->series[at], &forecast->surveys, forecast->request, error))
            return false;
    forecast_print(forecast);
    if (!check_any_predicted(forecast, error) || !forecast_write(forecast, folder, error))
        return false;
    printf("\nPrediction: %s/" PREDICTION_FILE "\n", folder);
    return true;
}

bool predict(const char *folder, const char *profile, const Request *request, Error *error) {
    Measured measured;
    Machine here = {};
    Machine home = {};
    Machine named = {};
    Forecast forecast = {.request = request, .measured = &measured};
    bool done = measured_read(folder, &measured, &forecast.notes, error) &&
                machine_read(nullptr, &here, error) &&
                (!profile || machine_read(profile, &named, error));
    if (done) {
        read_home(&measured, &here, &home);
        forecast.target = profile ? &named : &home;
        forecast.home = strcmp(forecast.target->name, home.name) == 0 ? forecast.target : &home;
        forecast.surveys = surveys_start(&here, request);
        done = carry_out(&forecast, folder, error);
    }
    for (size_t at = 0; at < forecast.count; at++)
        series_free(&forecast.series[at]);
    free(forecast.series);
    surveys_free(&forecast.surveys);
    words_free(&forecast.notes);
    machine_free(&named);
    machine_free(&home);
    machine_free(&here);
    measured_free(&measured);
    return done;
}
