// The executable behind `lockstep predict`, which partitions a mesh and counts what each rank would
// compute and send. PT-Scotch's cut depends on the number of processes, so there are two steps:
//
//   survey divide FOLDER KEY=VALUE...        on N processes: keeps the cut of a run on N ranks
//   survey N,N,... FOLDER KEY=VALUE...       on one: writes a workload for each number of parts,
//                                            from the cut that was kept or else from its own
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/domain/partition.h"
#include "solver/mesh/load.h"
#include "solver/mesh/tool.h"
#include "solver/prediction/count.h"
#include "solver/scheme/discretisation.h"
#include "solver/simulation/boundaries.h"

static FILE *open_owners(const char *folder, int parts, const char *mode) {
    char *path = format_text("%s/owners-%d", folder, parts);
    FILE *stream = fopen(path, mode);
    free(path);
    return stream;
}

// Returns [global cells] on rank 0.
static int *gather_owners(const Domain *domain) {
    int *owners = NEW(int, domain->mesh.global_cells);
    int rank = comm_rank(domain->comm);
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        owners[mesh_cell(&domain->mesh, cell)->id] = rank;
    MPI_Reduce(rank == 0 ? MPI_IN_PLACE : owners, owners, (int)domain->mesh.global_cells, MPI_INT,
               MPI_MAX, 0, domain->comm);
    return owners;
}

static void keep_owners(const char *folder, int parts, size_t cells, const int *owners,
                        Error *error) {
    FILE *stream = open_owners(folder, parts, "we");
    bool written = stream && fwrite(owners, sizeof *owners, cells, stream) == cells;
    if (!stream || fclose(stream) != 0 || !written)
        error_set(error, STATUS_RUN_FAILED, "%s: cannot write there: %s", folder, strerror(errno));
}

static void divide(MPI_Comm comm, const Case *settings, const char *folder, Error *error) {
    Discretisation discretisation;
    Timer timer = timer_start();
    const Mesh *mesh = &discretisation.domain.mesh;
    bool loaded =
        discretisation_load(comm, &settings->mesh, PARTITION_GRAPH, &discretisation, &timer, error);
    BoundaryCondition *conditions = NEW(BoundaryCondition, mesh->boundary_count);
    if (loaded && boundaries_resolve(settings, mesh, conditions, error) &&
        discretisation_balance(&discretisation, &settings->scheme, viscous_length(&settings->flow),
                               conditions, &timer, error)) {
        int *owners = gather_owners(&discretisation.domain);
        if (comm_rank(comm) == 0)
            keep_owners(folder, comm_size(comm), (size_t)mesh->global_cells, owners, error);
        free(owners);
    }
    free(conditions);
    discretisation_free(&discretisation);
}

static bool find_owners(const Census *census, const char *folder, int parts, int *owners,
                        Error *error) {
    const Mesh *mesh = &census->domain.mesh;
    FILE *stream = open_owners(folder, parts, "re");
    if (!stream)
        return partition_choose(MPI_COMM_SELF, mesh, parts, census->costs, owners, error);
    size_t cells = (size_t)mesh->cell_count;
    bool read = fread(owners, sizeof *owners, cells, stream) == cells;
    fclose(stream);
    return read ||
           fail(error, STATUS_RUN_FAILED, "%s: the cut into %d parts is incomplete", folder, parts);
}

static bool survey_partition(const Census *census, HashText hash, const char *folder, int parts,
                             Error *error) {
    int *owners = NEW(int, census->domain.owned_count);
    bool done = find_owners(census, folder, parts, owners, error);
    if (done) {
        Workload workload = count_workload(census, parts, owners);
        memcpy(workload.mesh_hash, hash.digits, sizeof workload.mesh_hash);
        done = workload_write(folder, &workload, error);
        workload_free(&workload);
    }
    free(owners);
    return done;
}

// Takes over the mesh.
static void survey(const Case *settings, Mesh *mesh, char *counts, const char *folder,
                   Error *error) {
    HashText hash = hash_text(mesh_hash(MPI_COMM_SELF, mesh));
    Census census;
    bool going = census_take(settings, *mesh, &census, error);
    *mesh = (Mesh){};
    while (going && *counts) {
        int parts = (int)strtol(counts, &counts, 10);
        counts += *counts == ',';
        going = parts > 0 ? survey_partition(&census, hash, folder, parts, error)
                          : fail(error, STATUS_BAD_INPUT, "expected numbers of parts, as in 1,8");
    }
    census_free(&census);
}

static bool run(MPI_Comm comm, int count, char **arguments, Error *error) {
    enum { ACTION = 1, FOLDER, FIRST_KEY };
    bool dividing = count >= FIRST_KEY && strcmp(arguments[ACTION], "divide") == 0;
    if (count < FIRST_KEY || (!dividing && comm_size(comm) > 1))
        return fail(error, STATUS_BAD_INPUT, "%s is started by `lockstep predict`", arguments[0]);
    Case settings;
    Mesh mesh = {};
    case_read_recorded(count - FIRST_KEY, (const char *const *)arguments + FIRST_KEY, &settings,
                       error);
    bool valid = all_succeeded(comm, error);
    if (valid && dividing)
        divide(comm, &settings, arguments[FOLDER], error);
    else if (valid && mesh_load(comm, &settings.mesh, &mesh, error))
        survey(&settings, &mesh, arguments[ACTION], arguments[FOLDER], error);
    mesh_free(&mesh);
    case_free(&settings);
    return all_succeeded(comm, error);
}

int main(int count, char **arguments) {
    return run_mesh_tool(count, arguments, run);
}
