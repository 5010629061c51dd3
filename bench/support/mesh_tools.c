#include "bench/support/mesh_tools.h"

#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "solver/case/case_keys.h"
#include "verify/records.h"

// A larger file is not read on a login node. Its cells are guessed from the bytes of a stored
// hexahedron, which few formats exceed, so the guess errs low and refuses nothing that would fit.
#define LARGEST_READ_BYTES 100e6
#define STORED_CELL_BYTES 420
#define MIN_FILE_BYTES_PER_CELL 2 // gzipped, or a structured CGNS zone in single precision

Process mesh_tool(const char *name, const char *path, const char *option) {
    Process process = {.local_mpi = true};
    // Half of a lone rank's start goes into finding the node's layout and networks.
    words_split(
        &process.environment,
        "HWLOC_SYNTHETIC=pu:1 HWLOC_PLUGINS_PATH=/nonexistent OMPI_MCA_pml=ob1 OMPI_MCA_btl=self",
        " ");
    words_take(&process.arguments, installation_tool(name));
    words_take(&process.arguments, format_text("%s%s", path[0] == '-' ? "./" : "", path));
    if (option)
        words_add(&process.arguments, option);
    return process;
}

static json_t *describe_file(const char *path) {
    Process process = mesh_tool("mesh-info", path, "--json");
    char *answer = process_ask(&process, &(Error){});
    json_t *description = answer ? json_loads(answer, 0, nullptr) : nullptr;
    free(answer);
    process_free(&process);
    return description;
}

static MeshSize make_hexahedral_size(double cells) {
    return (MeshSize){.cells = cells, .dimension = 3, .hexahedra = cells};
}

static MeshSize file_size(const char *path, json_t *known) {
    struct stat status;
    if (stat(path, &status) == 0 && (double)status.st_size > LARGEST_READ_BYTES)
        return make_hexahedral_size((double)status.st_size / STORED_CELL_BYTES);
    if (!json_object_get(known, path)) {
        json_t *description = describe_file(path);
        json_object_set_new_nocheck(known, path, description ? description : json_null());
    }
    const json_t *description = json_object_get(known, path);
    const json_t *shapes = json_object_get(description, "shapes");
    MeshSize size = {.cells = record_number(description, "cells"),
                     .dimension = record_number(description, "dimension") == 2 ? 2 : 3,
                     .triangles = record_number(shapes, "triangle"),
                     .quadrilaterals = record_number(shapes, "quadrilateral"),
                     .tetrahedra = record_number(shapes, "tetrahedron"),
                     .pyramids = record_number(shapes, "pyramid"),
                     .prisms = record_number(shapes, "prism"),
                     .hexahedra = record_number(shapes, "hexahedron")};
    // Only the largest aspect ratio is known, so take the middle of what is possible.
    if (record_number(description, "aspect_ratio") > STRETCHED_ASPECT_RATIO)
        size.stretched_fraction = 0.6;
    const json_t *boundaries = json_object_get(description, "boundaries");
    for (size_t index = 0; index < json_array_size(boundaries); index++)
        size.boundary_faces += record_number(json_array_get(boundaries, index), "faces");
    return size;
}

static MeshSize get_box_size(const BoxSpec *box) {
    // Fractions of the cells.
    static const MeshSize COMPOSITIONS[] = {
        [BOX_HEX] = {.hexahedra = 1},
        [BOX_TET] = {.tetrahedra = 1},
        [BOX_PRISM] = {.prisms = 1},
        [BOX_HYBRID] = {.tetrahedra = 0.68, .pyramids = 0.06, .prisms = 0.13, .hexahedra = 0.13},
        [BOX_QUAD] = {.quadrilaterals = 1},
        [BOX_TRIANGLE] = {.triangles = 1},
        [BOX_MIXED] = {.triangles = 2.0 / 3, .quadrilaterals = 1.0 / 3}};
    const MeshSize *fractions = &COMPOSITIONS[box->shape];
    int dimension = box_dimension(box->shape);
    double bricks =
        (double)box->divisions[0] * (double)box->divisions[1] * (double)box->divisions[2];
    double cells = bricks > 0 ? bricks * box_cells_per_brick(box->shape) : (double)box->cells;
    bricks = cells / box_cells_per_brick(box->shape);
    MeshSize size = {.cells = cells,
                     .dimension = dimension,
                     .triangles = cells * fractions->triangles,
                     .quadrilaterals = cells * fractions->quadrilaterals,
                     .tetrahedra = cells * fractions->tetrahedra,
                     .pyramids = cells * fractions->pyramids,
                     .prisms = cells * fractions->prisms,
                     .hexahedra = cells * fractions->hexahedra};
    double min_edge = INFINITY;
    double max_edge = 0;
    double faces_per_brick_side = dimension == 3 && box->shape != BOX_HEX ? 2 : 1;
    for (int axis = 0; axis < dimension; axis++) {
        double divisions =
            box->divisions[axis] ? (double)box->divisions[axis] : pow(bricks, 1.0 / dimension);
        size.boundary_faces +=
            box->periodic[axis] ? 0 : 2 * faces_per_brick_side * bricks / divisions;
        min_edge = fmin(min_edge, box->size[axis] / divisions);
        max_edge = fmax(max_edge, box->size[axis] / divisions);
    }
    size.stretched_fraction = box->divisions[0] && max_edge > STRETCHED_ASPECT_RATIO * min_edge;
    return size;
}

MeshSize mesh_size(const MeshSource *source, json_t *known) {
    if (source->file)
        return file_size(source->file, known);
    if (source->geometry == GEOMETRY_BOX)
        return get_box_size(&source->box);
    // An aircraft is nine tenths hexahedra, in a block with about a cube's surface.
    MeshSize size = make_hexahedral_size((double)source->box.cells);
    size.boundary_faces = 7.5 * pow(size.cells, 2.0 / 3);
    size.stretched_fraction = 0.8;
    return size;
}

MeshSize mesh_size_upper_bound(const MeshSource *source) {
    if (!source->file)
        return mesh_size(source, nullptr);
    double bytes = 0;
    FTS *walk = fts_open((char *[]){source->file, nullptr}, FTS_LOGICAL | FTS_NOCHDIR, nullptr);
    for (const FTSENT *entry = nullptr; walk && (entry = fts_read(walk));)
        bytes += entry->fts_info == FTS_F ? (double)entry->fts_statp->st_size : 0;
    if (walk)
        fts_close(walk);
    return make_hexahedral_size(bytes / MIN_FILE_BYTES_PER_CELL);
}

bool mesh_write(const Case *settings, const char *path, Error *error) {
    const MeshSource *mesh = &settings->mesh;
    const char *size = mesh->box.divisions[0] ? "divisions" : "cells";
    Words keys = {};
    if (mesh->file) {
        words_split(&keys, "file scale periodic_pairs", " ");
        if (!mesh->periodic_is_default)
            words_add(&keys, "periodic");
    } else if (mesh->geometry == GEOMETRY_BOX) {
        words_split(&keys, "shape size jitter seed periodic", " ");
        words_add(&keys, size);
    } else {
        words_split(&keys, "geometry cells", " ");
    }
    Process process = mesh_tool("mesh-convert", path, "replace");
    for (size_t at = 0; at < keys.count; at++) {
        char *name = format_text("mesh.%s", keys.items[at]);
        char *value = key_format(keys_find(CASE_KEYS, name), settings);
        words_take(&process.arguments, format_text("%s=%s", name, value));
        free(value);
        free(name);
    }
    free(process_ask(&process, error));
    process_free(&process);
    words_free(&keys);
    return error->status == STATUS_PASSED;
}
