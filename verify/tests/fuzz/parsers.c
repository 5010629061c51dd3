#include "verify/tests/fuzz/parsers.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "bench/machine/machine.h"
#include "bench/slurm/queue.h"
#include "bench/slurm/site.h"
#include "bench/study/study.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/mesh/load.h"
#include "solver/trace/dump.h"
#include "verify/physics/columns.h"
#include "verify/search/parting.h"
#include "verify/search/search.h"
#include "verify/system/files.h"

static bool read_case(const char *path, Error *error) {
    Case settings;
    bool read = case_read(path, 0, nullptr, &settings, error);
    if (read)
        json_decref(case_to_json(&settings));
    case_free(&settings);
    return read;
}

static bool read_study(const char *path, Error *error) {
    Study study;
    bool read = study_read(path, nullptr, &study, error);
    for (size_t section = 0; read && section < study.count; section++)
        for (size_t at = 0; at < study.sections[section].axis_count; at++) {
            const Axis *axis = &study.sections[section].axes[at];
            Setup setup = setup_defaults();
            for (size_t value = 0; read && axis->setup_key && value < axis->values.count; value++)
                read = key_store(axis->setup_key, &axis->values.entries[value], &setup, error);
            setup_free(&setup);
        }
    study_free(&study);
    return read;
}

static bool read_machine(const char *path, Error *error) {
    Machine machine;
    bool read = machine_read(path, &machine, error);
    machine_free(&machine);
    return read;
}

static bool read_mesh(const char *path, Error *error) {
    Mesh mesh;
    bool read = mesh_load(MPI_COMM_SELF, &(MeshSource){.file = (char *)path}, &mesh, error);
    if (read)
        mesh_free(&mesh);
    return read;
}

static bool read_columns(const char *path, Error *error) {
    Columns columns = {};
    bool read = columns_read(".", path, &columns, error);
    columns_free(&columns);
    return read;
}

// What `lockstep diff` makes of the folders a and b, when it may run neither again.
static bool read_runs(const char *, Error *error) {
    kernels_part("a", "b");
    json_t *finding = mismatch_search(
        &(Search){.sides = {{.name = "a", .folder = "a"}, {.name = "b", .folder = "b"}},
                  .folder = "finding"},
        error);
    FILE *nowhere = fopen("/dev/null", "we");
    if (finding && nowhere)
        mismatch_print(finding, nowhere);
    if (nowhere)
        fclose(nowhere);
    json_decref(finding);
    return finding != nullptr;
}

static bool read_dumps(const char *name, Error *error) {
    Dump pair[2];
    bool read = dumps_open((const char *const[]){"a", "b"}, name, pair, error);
    if (read)
        dumps_compare(pair, 0, INT64_MAX);
    dumps_close(pair);
    return read;
}

static bool read_manifest(const char *, Error *error) {
    Manifest manifest = manifest_read("output");
    FileState state = manifest_get_state(&manifest, "history.csv");
    manifest_free(&manifest);
    return state == FILE_OWNED || fail(error, STATUS_BAD_INPUT, "history.csv is not owned");
}

static bool read_slurm(const char *, Error *error) {
    char *partitions = file_read(".", "sinfo.txt");
    char *jobs = file_read(".", "squeue.txt");
    Partition partition = partition_read(partitions, false);
    json_decref(queue_read(jobs, "debug").jobs);
    free(partitions);
    free(jobs);
    return partition.nodes > 0 || fail(error, STATUS_BAD_INPUT, "there is no default partition");
}

const Parser PARSERS[] = {
    {"case", "case.ini", .read = read_case},
    {"study", "study.ini", .read = read_study},
    {"machine", "machine.ini", .read = read_machine},
    {"ucns3d-case", "ucns3d/UCNS3D.DAT ucns3d/grid.msh", read_case, "ucns3d"},
    {"foam-case",
     "foam/system/controlDict foam/system/fvSchemes foam/system/fvSolution "
     "foam/constant/transportProperties foam/constant/turbulenceProperties foam/0/U foam/0/p "
     "foam/0/nut foam/0/nuTilda foam/constant/polyMesh/boundary foam/constant/polyMesh/faces "
     "foam/constant/polyMesh/owner",
     read_case, "foam"},
    {"poly-mesh",
     "polyMesh/points polyMesh/faces polyMesh/owner polyMesh/neighbour polyMesh/boundary",
     read_mesh, "polyMesh"},
    {"gmsh", "gmsh.msh", .read = read_mesh},
    {"fluent", "fluent.msh", .read = read_mesh},
    {"su2", "mesh.su2", .read = read_mesh},
    {"ugrid", "mesh.ugrid mesh.mapbc", .read = read_mesh},
    {"ucns3d-grid", "GRID.cel GRID.vrt GRID.bnd", .read = read_mesh},
    {"columns", "curve.dat", .read = read_columns},
    {"runs",
     "a/run.json b/run.json a/hashes.csv b/hashes.csv a/history.csv b/history.csv "
     "a/kernel-hashes.csv b/kernel-hashes.csv",
     .read = read_runs},
    {"dumps", "a/state.dump b/state.dump", read_dumps, "state.dump"},
    {"manifest", "output/" MANIFEST_FILE " output/history.csv", .read = read_manifest},
    {"slurm", "sinfo.txt squeue.txt", .read = read_slurm},
    {},
};

static void write_bytes(const char *path, const char *bytes, size_t size) {
    char *copy = format_text("%s", path);
    FILE *file = folder_make(dirname(copy), &(Error){}) ? fopen(path, "w") : nullptr;
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    free(copy);
}

bool parse_input(const Parser *parser, const char *bytes, size_t size, Error *error) {
    Words files = {};
    words_split(&files, parser->files, " ");
    const char *end = bytes + size;
    for (size_t at = 0; at < files.count; at++) {
        const char *mark = at + 1 < files.count
                               ? memmem(bytes, (size_t)(end - bytes), NEXT_FILE, strlen(NEXT_FILE))
                               : nullptr;
        write_bytes(files.items[at], bytes, (size_t)((mark ? mark : end) - bytes));
        bytes = mark ? mark + strlen(NEXT_FILE) : end;
    }
    bool read = parser->read(parser->path ? parser->path : files.items[0], error);
    words_free(&files);
    return read;
}
