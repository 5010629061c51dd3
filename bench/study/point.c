#include "bench/study/point.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/outside/ucns3d_folder.h"
#include "bench/support/input_files.h"
#include "bench/support/units.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

static bool is_instrument(const IniEntry *entry) {
    return strcasecmp(entry->section, "instruments") == 0 ||
           strcasecmp(entry->section, "gpu") == 0 || strcasecmp(entry->section, "trace") == 0;
}

bool override_only_configures(const IniEntry *entry) {
    return is_instrument(entry) || strcasecmp(entry->section, "partition") == 0;
}

static void digest_input_files(Input *input, json_t *cache) {
    Words paths = list_input_files(&input->settings);
    input->file_digests = json_object();
    for (size_t index = 0; index < paths.count; index++) {
        char *path = path_absolute(paths.items[index]);
        // A path that is not UTF-8 is left out here, but counts in the content digest.
        json_object_set_new(input->file_digests, path,
                            json_string(get_cached_digest(paths.items[index], cache).text));
        free(path);
    }
    if (paths.count > 0)
        input->content_digest = compute_content_digest(&paths, cache);
    words_free(&paths);
}

bool input_read(const char *case_path, Surveyor *surveyor, Input *input, Error *error) {
    if (!case_read_with(case_path, &input->overrides, &input->settings, error))
        return false;
    input->deciding = case_deciding_settings(&input->settings);
    digest_input_files(input, surveyor->hashes);
    input->size = mesh_size(&input->settings.mesh, surveyor->meshes);
    Words parts = {};
    for (size_t at = 0; at < input->overrides.count; at++) {
        const IniEntry *entry = &input->overrides.entries[at];
        if (is_instrument(entry) && entry->value[0])
            words_take(&parts, format_text("%s = %s", entry->key, entry->value));
    }
    input->instruments = words_join(&parts, ", ");
    words_free(&parts);
    return true;
}

void input_free(Input *input) {
    free(input->case_name);
    ini_file_free(&input->overrides);
    case_free(&input->settings);
    json_decref(input->deciding);
    json_decref(input->file_digests);
    free(input->instruments);
}

const char *point_name(const Point *point) {
    if (point->program)
        return point->program->name;
    bool coupled = case_is_coupled(&point->input->settings) &&
                   point->setup.variant == setup_defaults().variant;
    return coupled ? COUPLED_SOLVER : variant_name(point->setup.variant);
}

const char *point_wanted_device(const Machine *machine, const Point *point) {
    const Setup *setup = &point->setup;
    if (point->solver.device[0])
        return point->solver.device;
    if (!setup_offloads(setup))
        return "cpu";
    bool real =
        setup->device == DEVICE_GPU || (setup->device == DEVICE_AUTO && machine->node.gpus > 0);
    return real ? "gpu" : "emulated";
}

char *point_note(const Point *point, bool with_instruments) {
    Words parts = {};
    int ranks = point->setup.nodes * point->setup.first_leg_ranks;
    if (with_instruments && point->input->instruments[0])
        words_add(&parts, point->input->instruments);
    if (point->input->settings.partition == PARTITION_STRIPES)
        words_add(&parts, "in stripes");
    if (ranks > 0)
        words_take(&parts, format_text("restarted from %d rank%s", ranks, ranks == 1 ? "" : "s"));
    char *note = point->program ? format_text("%s", "") : words_join(&parts, ", ");
    words_free(&parts);
    return note;
}

char *point_label(const Point *point) {
    const Setup *setup = &point->setup;
    char nodes[32] = "";
    if (setup->nodes > 1)
        snprintf(nodes, sizeof nodes, "%d nodes x ", setup->nodes);
    char *note = point_note(point, true);
    char *label = format_text("%s%s%s%s%s, %s%d x %d%s%s", point_name(point),
                              point->solver.device[0] ? " on " : "", point->solver.device,
                              point->build_name[0] ? " in " : "", point->build_name, nodes,
                              setup->ranks, setup->threads, note[0] ? ", " : "", note);
    free(note);
    return label;
}

static void find_executable(Surveyor *surveyor, Point *point, Error *obstacle) {
    if (!point->program) {
        solver_find(surveyor->machine, &point->setup, case_is_coupled(&point->input->settings),
                    &surveyor->probes, &point->solver, obstacle);
    } else {
        point->solver = (Solver){program_locate(point->program, obstacle), "cpu"};
        if (point->program->kind == PROGRAM_UCNS3D)
            ucns3d_can_run(&point->input->settings, setup_total_ranks(&point->setup), obstacle);
        if (point->program->kind == PROGRAM_SIMPLEFOAM &&
            (!point->input->settings.foam || setup_total_ranks(&point->setup) > 1))
            error_set(obstacle, STATUS_NOT_RUN,
                      "simpleFoam is run on an OpenFOAM case, on one rank");
    }
    if (point->solver.path)
        point->solver_hash = get_cached_digest(point->solver.path, surveyor->hashes);
}

// The estimate is rough, so only a launch that is far too long is refused.
static void check_time_fits(const Machine *machine, const Point *point, Error *obstacle) {
    double limit = machine_submits(machine) ? machine->slurm.max_time : 0;
    bool ends_by_steps = !case_is_coupled(&point->input->settings) &&
                         point->input->settings.time.residual == 0 &&
                         isinf(point->input->settings.time.end);
    if (limit > 0 && ends_by_steps && !point->program && point->setup.time_limit == 0 &&
        point->estimate.seconds > 2 * limit)
        error_set(obstacle, STATUS_NOT_RUN, "it needs about %s, and a job may take %s",
                  duration_text(point->estimate.seconds).text, duration_text(limit).text);
}

// `files` replaces the mesh's path, which may then be spelled in another way.
static Digest digest_problem(const Input *input, Digest files) {
    json_t *identity = json_copy(input->deciding);
    if (files.text[0])
        json_object_set_new(identity, "mesh.file", json_string(files.text));
    return digest_of_json(identity);
}

Digest input_digest(const Input *input) {
    return digest_problem(input, input->content_digest);
}

// The same, with the input files of an external program.
static Digest digest_point_inputs(const Point *point, json_t *cache) {
    Digest problem = input_digest(point->input);
    if (!point->program || !point->program->folder)
        return problem;
    Words paths = list_files_recursively(point->program->folder);
    Digest files = compute_content_digest(&paths, cache);
    words_free(&paths);
    return digest_of_json(json_pack("[s, s]", problem.text, files.text));
}

static Digest point_key(const Machine *machine, const Point *point, const char *series,
                        Digest inputs) {
    const Setup *setup = &point->setup;
    const Program *program = point->program;
    json_t *description = program ? json_pack("[s, s, s, s]", program->arguments, program->output,
                                              program->step_line, program->step_seconds)
                                  : json_null();
    char *note = point_note(point, true);
    Digest key = digest_of_json(json_pack("[s, b, s, s, s, s, i, i, i, o]", inputs.text,
                                          series != nullptr, note, point_name(point),
                                          point_wanted_device(machine, point), point->build_name,
                                          setup->nodes, setup->ranks, setup->threads, description));
    free(note);
    return key;
}

void point_complete(Surveyor *surveyor, const char *series, Point *point) {
    const Machine *machine = surveyor->machine;
    Error obstacle = {};
    check_machine_has(machine, &point->setup, &obstacle);
    if (point->setup.first_leg_ranks > 0) {
        Setup leg = setup_of_first_leg(&point->setup);
        check_machine_has(machine, &leg, &obstacle);
    }
    find_executable(surveyor, point, &obstacle);
    const char *device = point->program ? "outside" : point->solver.device;
    if (!device[0] && setup_offloads(&point->setup))
        device = "gpu";
    point->estimate = estimate_launch(machine, &point->setup, device, &point->input->settings,
                                      point->input->size);
    check_memory_fits(machine, &point->setup, point->estimate, &obstacle);
    check_time_fits(machine, point, &obstacle);
    point->obstacle =
        obstacle.status != STATUS_PASSED ? format_text("%s", obstacle.message) : nullptr;
    point->key = point_key(machine, point, series, digest_point_inputs(point, surveyor->hashes));
    // The size and date of a directory say nothing about its files, so such a point is not resumed.
    const char *mesh_path = point->input->settings.mesh.file;
    if (mesh_path && !is_directory(mesh_path))
        point->legacy_key =
            point_key(machine, point, series, digest_problem(point->input, file_stamp(mesh_path)));
}

void point_free(Point *point) {
    setup_free(&point->setup);
    free(point->build_name);
    free(point->solver.path);
    free(point->obstacle);
    words_free(&point->launches);
}
