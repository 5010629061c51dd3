#include "bench/study/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/study/pairwise.h"
#include "bench/study/study.h"
#include "bench/study/variations.h"
#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d.h"

typedef struct {
    Plan *plan;
    Surveyor surveyor;
    const Section *section;
    Matrix matrix;             // of the section
    json_t *problems, *points; // their places, by digest
    Error *error;
} Planner;

// A row's input, and the problem that it poses.
typedef struct {
    const Input *input;
    size_t problem;
} Posing;

static const IniEntry *value_at(const Planner *planner, size_t row, size_t axis) {
    return &planner->section->axes[axis].values.entries[matrix_value(planner->matrix, row, axis)];
}

// The row's entry for a field of Setup, or null.
static const IniEntry *setup_entry(const Planner *planner, size_t row, size_t offset) {
    for (size_t axis = 0; axis < planner->section->axis_count; axis++) {
        const Key *key = planner->section->axes[axis].setup_key;
        if (key && key->offset == offset)
            return value_at(planner, row, axis);
    }
    return nullptr;
}

// The section, the case, and the settings that set this problem apart in its section. In a weak
// series, mesh.cells is only where the series starts.
static char *make_title(const Planner *planner, size_t row, const char *case_path, bool weak) {
    const Section *section = planner->section;
    char *case_name = profile_name(case_path);
    Words parts = {};
    words_take(&parts, format_text("%s: %s", section->name, case_name));
    for (size_t axis = 1; axis < section->axis_count; axis++) {
        const IniEntry *entry = value_at(planner, row, axis);
        if (section->axes[axis].setup_key || section->axes[axis].values.count == 1 ||
            override_only_configures(entry))
            continue;
        bool starts = weak && strcasecmp(entry->key, "cells") == 0;
        words_take(&parts,
                   starts ? format_text("from %s cells", entry->value)
                          : format_text("%s.%s = %s", entry->section, entry->key, entry->value));
    }
    char *title = words_join(&parts, ", ");
    words_free(&parts);
    free(case_name);
    return title;
}

// The plan keeps the input.
static Input *new_input(Planner *planner, const char *case_name) {
    Input *input = NEW(Input, 1);
    input->case_name = format_text("%s", case_name);
    input->next = planner->plan->inputs;
    planner->plan->inputs = input;
    return input;
}

// With further overrides, which replace those that it has of the same keys.
static Input *vary_input(Planner *planner, const Input *base, const IniFile *extras) {
    Input *input = new_input(planner, base->case_name);
    size_t own = base->overrides.count;
    for (size_t at = 0; at < own + extras->count; at++) {
        const IniEntry *entry =
            at < own ? &base->overrides.entries[at] : &extras->entries[at - own];
        if (at >= own || !ini_file_find(extras, entry->section, entry->key))
            ini_file_add(&input->overrides, entry, entry->section, entry->key, entry->value);
    }
    return input_read(base->settings.path, &planner->surveyor, input, planner->error) ? input
                                                                                      : nullptr;
}

static Input *read_input(Planner *planner, size_t row) {
    const Section *section = planner->section;
    Input *input = new_input(planner, value_at(planner, row, 0)->value);
    for (size_t axis = 1; axis < section->axis_count && !section->axes[axis].setup_key; axis++) {
        const IniEntry *entry = value_at(planner, row, axis);
        ini_file_add(&input->overrides, entry, entry->section, entry->key, entry->value);
    }
    char *case_path = profile_find("cases", value_at(planner, row, 0), planner->error);
    bool valid = case_path && input_read(case_path, &planner->surveyor, input, planner->error);
    free(case_path);
    return valid ? input : nullptr;
}

static Posing pose(Planner *planner, size_t row, const Input *input, bool weak) {
    Plan *plan = planner->plan;
    const char *case_path = input->settings.path;
    char *title = make_title(planner, row, case_path, weak);
    Digest digest =
        digest_of_json(json_pack("[O, o]", input->deciding, record_string(weak ? title : "")));
    if (json_object_get(planner->problems, digest.text)) {
        free(title);
        return (Posing){input, (size_t)record_number(planner->problems, digest.text)};
    }
    if (plan->count == 0 ||
        strcmp(plan->problems[plan->count - 1].input->settings.path, case_path) != 0)
        ucns3d_print_notes(case_path, &input->overrides, stdout);
    json_object_set_new(planner->problems, digest.text, json_integer((json_int_t)plan->count));
    RESERVE(plan->problems, plan->capacity, plan->count + 1);
    plan->problems[plan->count] = (Problem){
        .title = weak ? format_text("%s, mesh.cells = %.0f", title, input->size.cells) : title,
        .series = weak ? title : nullptr,
        .input = input,
        .omitted = json_object()};
    return (Posing){input, plan->count++};
}

// With `smallest`, nodes, ranks and threads take their first values. Call setup_free either way.
static bool read_setup(const Planner *planner, size_t row, bool smallest, Setup *setup) {
    *setup = setup_defaults();
    for (size_t axis = 0; axis < planner->section->axis_count; axis++) {
        const Key *key = planner->section->axes[axis].setup_key;
        bool first =
            key && smallest &&
            (key->offset == offsetof(Setup, nodes) || key->offset == offsetof(Setup, ranks) ||
             key->offset == offsetof(Setup, threads));
        if (key && !key_store(key, value_at(planner, first ? 0 : row, axis), setup, planner->error))
            return false;
    }
    machine_fill_setup(planner->surveyor.machine, setup);
    return true;
}

// What shares the work: cores, or for a GPU variant ranks.
static double workers(const Setup *setup) {
    return (double)setup_total_ranks(setup) * (setup_offloads(setup) ? 1 : setup->threads);
}

// The input with as many cells for each worker as the section's first point has.
static const Input *grow_input(Planner *planner, size_t row, const Input *base,
                               const Setup *setup) {
    const IniEntry *scaling = setup_entry(planner, row, offsetof(Setup, scaling));
    const MeshSource *mesh = &base->settings.mesh;
    if (mesh->file || mesh->box.divisions[0] > 0) {
        error_set_at(planner->error, scaling->origin, 0,
                     "weak scaling grows mesh.cells, but this case has %s",
                     mesh->file ? "mesh.file" : "mesh.divisions");
        return nullptr;
    }
    Setup first;
    const Input *input = nullptr;
    if (read_setup(planner, row, true, &first)) {
        char *cells =
            format_text("%.0f", fmax(1, base->size.cells * workers(setup) / workers(&first)));
        IniEntry entry = {"mesh", "cells", cells, scaling->origin, "", nullptr};
        input = vary_input(planner, base, &(IniFile){.entries = &entry, .count = 1});
        free(cells);
    }
    setup_free(&first);
    return input;
}

// Takes the point. One that is there already keeps the larger number of repeats, and the smaller
// tolerance.
static void add_point(Planner *planner, size_t problem_index, Point point) {
    Problem *problem = &planner->plan->problems[problem_index];
    char place[64];
    snprintf(place, sizeof place, "%zu %s", problem_index, point.key.text);
    if (json_object_get(planner->points, place)) {
        Setup *twin = &problem->points[(size_t)record_number(planner->points, place)].setup;
        twin->repeats = twin->repeats < point.setup.repeats ? point.setup.repeats : twin->repeats;
        twin->tolerance = fmin(twin->tolerance, point.setup.tolerance);
        twin->criteria = twin->criteria != CRITERIA_NONE ? twin->criteria : point.setup.criteria;
        point_free(&point);
        return;
    }
    json_object_set_new(planner->points, place, json_integer((json_int_t)problem->point_count));
    RESERVE(problem->points, problem->capacity, problem->point_count + 1);
    problem->points[problem->point_count++] = point;
}

// `folder` is that of its build, or null for this one. The setup's own strings are left alone.
static Point make_point(Planner *planner, Posing posing, const Setup *setup, const char *folder,
                        const char *build_name, const Program *program) {
    Point point = {.input = posing.input,
                   .program = program,
                   .setup = *setup,
                   .build_name = format_text("%s", build_name)};
    point.setup.build = folder ? format_text("%s", folder) : nullptr;
    point.setup.baseline = point.setup.second_build = nullptr;
    point_complete(&planner->surveyor, planner->plan->problems[posing.problem].series, &point);
    return point;
}

// As the study spells the row's value of a key that names a build.
static const char *build_name(const Planner *planner, size_t row, const char *folder,
                              size_t offset) {
    const IniEntry *entry = folder ? setup_entry(planner, row, offset) : nullptr;
    return entry ? entry->value : "";
}

static bool apply_settings(Planner *planner, const Variation *variation, Posing *posing) {
    IniFile extras = {};
    for (const char *const *setting = variation->settings; setting && *setting; setting++)
        ini_file_add_override(&extras, *setting, planner->error);
    if (extras.count > 0)
        posing->input = vary_input(planner, posing->input, &extras);
    ini_file_free(&extras);
    return posing->input != nullptr;
}

// Sets `lack` if this installation has no solver for it.
static void add_variation(Planner *planner, size_t row, Posing posing, const Setup *reference,
                          const Variation *variation, Error *lack) {
    bool second = variation->of_second_build;
    const char *folder = second ? reference->second_build : reference->build;
    const char *name = build_name(planner, row, folder,
                                  second ? offsetof(Setup, second_build) : offsetof(Setup, build));
    char *found = second && !folder ? second_build_find(lack) : nullptr;
    if (lack->status != STATUS_PASSED)
        return;
    Point point = make_point(planner, posing, &variation->setup, found ? found : folder,
                             found ? strrchr(found, '/') + 1 : name, nullptr);
    free(found);
    if (!point.solver.path && set_has(OPTIONAL_INVARIANCES, variation->invariance))
        error_set(lack, STATUS_NOT_RUN, "%s",
                  variation->invariance == INVARIANCE_GPU &&
                          !machine_is_remote(planner->surveyor.machine)
                      ? "no solver of this build finds a GPU here"
                      : point.obstacle);
    if (lack->status != STATUS_PASSED || (variation->spare && point.obstacle))
        point_free(&point);
    else
        add_point(planner, posing.problem, point);
}

static bool add_variations(Planner *planner, size_t row, Posing posing, const Setup *reference) {
    const Machine *machine = planner->surveyor.machine;
    Problem *problem = &planner->plan->problems[posing.problem];
    InvarianceSet wanted = reference->invariances | reference->required;
    planner->plan->generated |= reference->invariances != 0;
    problem->required |= reference->required;
    if (machine->node.gpus > 0 || reference->device == DEVICE_GPU)
        problem->required |= wanted & set_of(INVARIANCE_GPU);
    Variations list = variations_list(machine, reference, &posing.input->settings);
    for (const Variation *variation = list.items; variation < list.items + list.count;
         variation++) {
        Posing varied = posing;
        Error lack = {};
        if (!set_has(wanted, variation->invariance))
            continue;
        if (!apply_settings(planner, variation, &varied))
            return false;
        if (variation->impossible)
            error_set(&lack, STATUS_NOT_RUN, "%s", variation->impossible);
        else
            add_variation(planner, row, varied, reference, variation, &lack);
        if (lack.status != STATUS_PASSED && !variation->spare)
            json_object_set_new(problem->omitted, invariance_name(variation->invariance),
                                record_string(lack.message));
    }
    return true;
}

// The row's baseline runs on the nodes, ranks and threads that a CPU variant would have.
static bool add_baseline(Planner *planner, size_t row, Posing posing, const Setup *setup) {
    const Program *program = programs_find(&planner->plan->programs, setup->baseline);
    if (!program)
        return fail_at(planner->error, setup_entry(planner, row, offsetof(Setup, baseline))->origin,
                       0, "there is no section [program %s] with an executable", setup->baseline);
    Setup on_cpu = *setup;
    on_cpu.variant = 0;
    add_point(planner, posing.problem, make_point(planner, posing, &on_cpu, nullptr, "", program));
    return true;
}

// `posing` has the input that the row's case keys give and, unless it is to grow, its problem.
static bool add_row(Planner *planner, size_t row, Posing posing) {
    Setup setup;
    bool valid = read_setup(planner, row, false, &setup);
    if (valid && setup.scaling == SCALING_WEAK) {
        const Input *grown = grow_input(planner, row, posing.input, &setup);
        valid = grown != nullptr;
        posing = valid ? pose(planner, row, grown, true) : posing;
    }
    if (valid) {
        Setup own = setup;
        if (set_has(setup.invariances | setup.required, INVARIANCE_RERUN) && own.repeats < 2)
            own.repeats = 2;
        const char *name = build_name(planner, row, setup.build, offsetof(Setup, build));
        add_point(planner, posing.problem,
                  make_point(planner, posing, &own, setup.build, name, nullptr));
        valid = add_variations(planner, row, posing, &setup);
    }
    valid = valid && (!setup.baseline || add_baseline(planner, row, posing, &setup));
    setup_free(&setup);
    return valid;
}

// `block` is the number of rows that share their case keys.
static bool add_rows(Planner *planner, size_t block) {
    Setup first;
    bool valid = read_setup(planner, 0, false, &first);
    bool *chosen =
        first.sample == SAMPLE_PAIRWISE ? pairwise_sample(planner->matrix, block) : nullptr;
    size_t rows = matrix_row_count(planner->matrix);
    for (size_t start = 0; valid && start < rows; start += block) {
        if (chosen && !chosen[start])
            continue;
        Posing posing = {.input = read_input(planner, start)};
        valid = posing.input != nullptr;
        if (valid && first.scaling == SCALING_STRONG)
            posing = pose(planner, start, posing.input, false);
        for (size_t row = start; valid && row < start + block; row++)
            valid = (chosen && !chosen[row]) || add_row(planner, row, posing);
    }
    setup_free(&first);
    free(chosen);
    return valid;
}

static bool add_section(Planner *planner, const Section *section) {
    size_t *lengths = NEW(size_t, section->axis_count);
    size_t block = 1;
    for (size_t axis = 0; axis < section->axis_count; axis++) {
        lengths[axis] = section->axes[axis].values.count;
        block *= section->axes[axis].setup_key ? lengths[axis] : 1;
    }
    planner->section = section;
    planner->matrix = (Matrix){section->axis_count, lengths};
    bool valid = add_rows(planner, block);
    free(lengths);
    return valid;
}

bool plan_make(const char *study_path, const char *builds, const Machine *machine, Plan *plan,
               Error *error) {
    Study study;
    bool valid = study_read(study_path, builds, &study, error);
    *plan = (Plan){.programs = study.programs};
    study.programs = (Programs){};
    Planner planner = {
        .plan = plan,
        .surveyor = {.machine = machine, .hashes = json_object(), .meshes = json_object()},
        .problems = json_object(),
        .points = json_object(),
        .error = error};
    for (size_t at = 0; valid && at < study.count; at++)
        valid = add_section(&planner, &study.sections[at]);
    probes_free(&planner.surveyor.probes);
    json_decref(planner.surveyor.hashes);
    json_decref(planner.surveyor.meshes);
    json_decref(planner.problems);
    json_decref(planner.points);
    study_free(&study);
    return valid;
}

void plan_free(Plan *plan) {
    for (size_t index = 0; index < plan->count; index++) {
        Problem *problem = &plan->problems[index];
        for (size_t at = 0; at < problem->point_count; at++)
            point_free(&problem->points[at]);
        free(problem->points);
        free(problem->title);
        free(problem->series);
        json_decref(problem->omitted);
    }
    free(plan->problems);
    while (plan->inputs) {
        Input *input = plan->inputs;
        plan->inputs = input->next;
        input_free(input);
        free(input);
    }
    programs_free(&plan->programs);
}
