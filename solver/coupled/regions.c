#include "solver/coupled/regions.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/files/ordering.h"

static local_index find_root(local_index *parents, local_index cell) {
    while (parents[cell] != cell)
        cell = parents[cell] = parents[parents[cell]];
    return cell;
}

// [with_ghosts] one representative of the cells that this rank's faces connect. Release with
// free().
static local_index *find_local_roots(const Volumes *volumes) {
    local_index *parents = NEW(local_index, volumes->with_ghosts);
    for (local_index cell = 0; cell < volumes->with_ghosts; cell++)
        parents[cell] = cell;
    for (local_index face = 0; face < volumes->inner_count; face++) {
        local_index first = find_root(parents, volumes->inner[face].cells[0]);
        local_index second = find_root(parents, volumes->inner[face].cells[1]);
        parents[first > second ? first : second] = first > second ? second : first;
    }
    for (local_index cell = 0; cell < volumes->with_ghosts; cell++)
        parents[cell] = parents[parents[cell]]; // a parent precedes its child
    return parents;
}

// [with_ghosts] the lowest cell id in each owned cell's region. Release with free().
static double *label_cells(const Volumes *volumes) {
    local_index *roots = find_local_roots(volumes);
    double *labels = NEW(double, volumes->with_ghosts);
    for (local_index cell = 0; cell < volumes->with_ghosts; cell++)
        labels[cell] = (double)mesh_cell(&volumes->domain.mesh, cell)->id;
    for (bool changed = true; comm_sum(volumes->domain.comm, changed) > 0;) {
        changed = false;
        volumes_update_ghosts(volumes, 1, labels);
        for (local_index cell = 0; cell < volumes->with_ghosts; cell++) {
            changed |= labels[cell] < labels[roots[cell]];
            labels[roots[cell]] = fmin(labels[roots[cell]], labels[cell]);
        }
        for (local_index cell = 0; cell < volumes->cells; cell++) {
            changed |= labels[cell] != labels[roots[cell]];
            labels[cell] = labels[roots[cell]];
        }
    }
    free(roots);
    return labels;
}

static int compare_ids(const void *left, const void *right) {
    global_index first = *(const global_index *)left;
    global_index second = *(const global_index *)right;
    return (first > second) - (first < second);
}

static bool is_first_of_region(const Volumes *volumes, const double *labels, local_index cell) {
    return (global_index)labels[cell] == mesh_cell(&volumes->domain.mesh, cell)->id;
}

MeshRegions regions_find(const Volumes *volumes) {
    MPI_Comm comm = volumes->domain.comm;
    double *labels = label_cells(volumes);
    size_t owned_count = 0;
    for (local_index cell = 0; cell < volumes->cells; cell++)
        owned_count += is_first_of_region(volumes, labels, cell);
    int count = (int)comm_sum(comm, (global_index)owned_count);
    MeshRegions regions = {.count = count,
                           .of_cell = NEW(int, volumes->cells),
                           .first_ids = NEW(global_index, count),
                           .reference_cell = NEW(local_index, count)};
    global_index next = count_before(comm, owned_count);
    for (local_index cell = 0; cell < volumes->cells; cell++)
        if (is_first_of_region(volumes, labels, cell))
            regions.first_ids[next++] = (global_index)labels[cell];
    MPI_Allreduce(MPI_IN_PLACE, regions.first_ids, count, MPI_INT64_T, MPI_SUM, comm);
    qsort(regions.first_ids, (size_t)count, sizeof(global_index), compare_ids);
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        const global_index *found =
            bsearch(&(global_index){(global_index)labels[cell]}, regions.first_ids, (size_t)count,
                    sizeof *found, compare_ids);
        regions.of_cell[cell] = (int)(found - regions.first_ids);
    }
    for (int region = 0; region < count; region++)
        regions.reference_cell[region] = NO_CELL;
    free(labels);
    return regions;
}

void regions_free(MeshRegions *regions) {
    free(regions->of_cell);
    free(regions->first_ids);
    free(regions->reference_cell);
}
