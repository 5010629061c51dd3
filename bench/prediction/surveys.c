#include "bench/prediction/surveys.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/prediction/extrapolate.h"
#include "bench/prediction/survey_tool.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

// Choosing this many cells' stencils takes a core from ten seconds to half a minute.
static constexpr double CELLS_PER_CORE = 250e3;
// More than a cell's record, geometry and stencil members take at the highest order.
static constexpr double BYTES_PER_CELL = 3e3;

Surveys surveys_start(const Machine *here, const Request *request) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double given = (double)request->most_cells;
    double held = given > 0 ? given : floor(memory / 2 / BYTES_PER_CELL);
    return (Surveys){
        .here = here,
        .most_cells = given > 0 ? given : fmin(held, CELLS_PER_CORE * fmin(here->cores.count, 16)),
        .most_held_cells = held,
        .most_processes = request->most_processes};
}

static size_t find_survey(Surveys *surveys, const MeshChoice *mesh) {
    char *name = words_join(&mesh->keys, "\n");
    size_t at = 0;
    while (at < surveys->count && strcmp(surveys->items[at].name, name) != 0)
        at++;
    if (at == surveys->count) {
        RESERVE(surveys->items, surveys->capacity, at + 1);
        surveys->items[surveys->count++] =
            (Survey){.name = format_text("%s", name), .cells = mesh->cells};
        for (size_t key = 0; key < mesh->keys.count; key++)
            words_add(&surveys->items[at].keys, mesh->keys.items[key]);
    }
    if (mesh->hash)
        surveys->items[at].hash = mesh->hash;
    free(name);
    return at;
}

// `cells` is what the mesh stands for, or 0.
static Cut take_sample(Surveys *surveys, const MeshChoice *mesh, double cells, Wish wish) {
    Cut sample = {find_survey(surveys, mesh), wish.ranks, wish.ranks, cells};
    if (cells > 0)
        sample.parts = sample_part_count(mesh->cells, cells, wish.ranks, wish.ranks_per_node);
    Survey *survey = &surveys->items[sample.survey];
    char *count = format_text("%d", sample.parts);
    words_add_once(&survey->counts, count);
    if (cells == 0 && sample.parts > 1 && sample.parts <= surveys->most_processes)
        words_add_once(&survey->as_in_runs, count);
    free(count);
    return sample;
}

static Cut sample_generated(Surveys *surveys, Wish wish) {
    double cells = wish.cells > 0 ? wish.cells : wish.mesh->cells;
    bool resized = cells != wish.mesh->cells;
    if (!resized && cells <= surveys->most_held_cells)
        return take_sample(surveys, wish.mesh, 0, wish);
    double most = surveys->most_cells;
    if (wish.weak)
        most = fmin(
            most, round(cells / wish.ranks * sample_fewest_parts(wish.ranks, wish.ranks_per_node)));
    MeshChoice mesh = mesh_resized(wish.mesh, fmin(cells, most));
    Cut sample = take_sample(surveys, &mesh, cells > most ? cells : 0, wish);
    mesh_choice_free(&mesh);
    return sample;
}

bool surveys_ask(Surveys *surveys, Wish wish, Cut *sample, Error *error) {
    const MeshChoice *mesh = wish.mesh;
    if (!mesh->generated && mesh->cells > surveys->most_held_cells)
        return fail(error, STATUS_NOT_RUN,
                    "the mesh file has %.0f cells, and at most %.0f are partitioned here "
                    "(model.most_cells). Predict on a machine with more memory, or measure a "
                    "coarser mesh of the same kind and add --set mesh.cells=%.0f",
                    mesh->cells, surveys->most_held_cells, mesh->cells);
    *sample = mesh->generated
                  ? sample_generated(surveys, wish)
                  : take_sample(surveys, mesh, wish.cells == mesh->cells ? 0 : wish.cells, wish);
    return true;
}

static char *survey_folder(const Surveys *surveys, size_t survey) {
    return format_text("%s/%zu", surveys->scratch, survey);
}

// A login node may have no launcher that works; one process can still make a cut that is as good.
static bool divide_as_in_runs(SurveyTool *tool, Survey *survey, Words *notes, Error *error) {
    Error failure = {};
    Words done = {};
    for (size_t at = 0; at < survey->as_in_runs.count; at++) {
        const char *count = survey->as_in_runs.items[at];
        if (!survey_tool_divide(tool, (int)strtol(count, nullptr, 10), &failure))
            break;
        words_add(&done, count);
    }
    words_free(&survey->as_in_runs);
    survey->as_in_runs = done;
    if (tool->interrupted || failure.status == STATUS_BAD_INPUT)
        return fail(error, failure.status, "%s", failure.message);
    if (failure.status != STATUS_PASSED) {
        char *note = format_text("Several processes could not be started here, so one process made "
                                 "the cuts, and halo bytes differ from those of a run: %s",
                                 failure.message);
        words_add_once(notes, note);
        free(note);
    }
    return true;
}

static bool run_survey(Surveys *surveys, size_t index, Words *notes, Error *error) {
    Survey *survey = &surveys->items[index];
    char *folder = survey_folder(surveys, index);
    SurveyTool tool = {.here = surveys->here, .folder = folder, .keys = &survey->keys};
    printf("[%zu/%zu] Partitioning a mesh", index + 1, surveys->count);
    if (survey->cells > 0)
        printf(" of about %.0f cells", survey->cells);
    printf(" in %zu way%s\n", survey->counts.count, survey->counts.count == 1 ? "" : "s");
    fflush(stdout);
    bool done = folder_make(folder, error) && divide_as_in_runs(&tool, survey, notes, error) &&
                survey_tool_count(&tool, &survey->counts, error);
    free(folder);
    return done;
}

bool surveys_run(Surveys *surveys, const char *folder, Words *notes, Error *error) {
    char *scratch = format_text("%s/.prediction-XXXXXX", folder);
    if (!mkdtemp(scratch)) {
        error_set_at(error, folder, 0, "cannot write there: %s", strerror(errno));
        free(scratch);
        return false;
    }
    surveys->scratch = scratch;
    for (size_t at = 0; at < surveys->count; at++)
        if (!run_survey(surveys, at, notes, error))
            return false;
    return true;
}

bool surveys_workload(const Surveys *surveys, Cut sample, Workload *workload, Origin *origin,
                      Error *error) {
    const Survey *survey = &surveys->items[sample.survey];
    char *folder = survey_folder(surveys, sample.survey);
    bool read = workload_read(folder, sample.parts, workload, error);
    free(folder);
    if (!read)
        return false;
    if (survey->hash && strcmp(survey->hash, workload->mesh_hash) != 0)
        return fail(error, STATUS_BAD_INPUT,
                    "the mesh is no longer the one that was measured: its hash is %s, not %s",
                    workload->mesh_hash, survey->hash);
    char *count = format_text("%d", sample.parts);
    *origin = (Origin){.as_in_a_run = sample.cells == 0 &&
                                      (sample.parts == 1 || words_hold(&survey->as_in_runs, count)),
                       .sample_cells = workload_cells(workload),
                       .growth = 1};
    free(count);
    if (sample.cells > 0) {
        origin->growth = sample.cells / sample.ranks / (origin->sample_cells / sample.parts);
        workload_scale(workload, origin->growth);
    }
    return true;
}

void surveys_free(Surveys *surveys) {
    if (surveys->scratch) {
        Error ignored = {};
        char *name = strrchr(surveys->scratch, '/');
        *name++ = '\0';
        file_remove(surveys->scratch, name, &ignored);
    }
    for (Survey *survey = surveys->items; survey && survey < surveys->items + surveys->count;
         survey++) {
        words_free(&survey->keys);
        words_free(&survey->counts);
        words_free(&survey->as_in_runs);
        free(survey->name);
    }
    free(surveys->items);
    free(surveys->scratch);
}
