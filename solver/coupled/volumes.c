#include "solver/coupled/volumes.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/halo.h"
#include "solver/mesh/measure.h"

// The normal distance between two centres counts as at least this share of the whole.
static constexpr double LEAST_COSINE = 0.05;
// Below this share, a departure from a right angle or from a line is rounding in the mesh file.
static constexpr double ROUNDING = 1e-7;

// From the cell's first corner, so that a small cell far from the origin keeps its digits.
static Vector3 side_centroid(const MeshCell *cell, const MeshSide *side) {
    Vector3 origin = cell_corners(cell)->position;
    int count = side->vertex_count;
    Vector3 middle = {};
    for (int vertex = 0; vertex < count; vertex++)
        middle = vector_add(
            middle,
            vector_scale(1.0 / count, vector_subtract(side_position(cell, side, vertex), origin)));
    Vector3 moment = {};
    double total = 0;
    Vector3 hub = vector_add(origin, middle);
    for (int vertex = 0; count > 3 && vertex < count; vertex++) {
        Vector3 from = vector_subtract(side_position(cell, side, vertex), hub);
        Vector3 to = vector_subtract(side_position(cell, side, next_vertex(vertex, count)), hub);
        double size = vector_length(vector_cross(from, to));
        moment = vector_add(moment, vector_scale(size / 3, vector_add(from, to)));
        total += size;
    }
    return total > 0 ? vector_add(middle, vector_scale(1 / total, moment)) : middle;
}

// Of the cones from the mean of the sides' centroids.
static void measure_cell(const MeshCell *cell, int dimension, Vector3 *centre, double *size) {
    const MeshSide *sides = cell_sides(cell);
    Vector3 origin = cell_corners(cell)->position;
    Vector3 apex = vector_subtract(cell_middle(cell), origin);
    Vector3 moment = {};
    *size = 0;
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++) {
        Vector3 base = vector_subtract(side_centroid(cell, side), apex);
        double cone = vector_dot(base, side_area_vector(cell, side)) / dimension;
        moment = vector_add(moment, vector_scale(cone * dimension / (dimension + 1), base));
        *size += cone;
    }
    *centre = vector_add(origin, vector_add(apex, vector_scale(1 / *size, moment)));
}

static bool closes_axis(const Mesh *mesh, const MeshCell *cell, const MeshSide *side, int axis) {
    if (axis == NOT_FLAT || side->neighbour != NO_CELL ||
        mesh->boundaries[side->boundary].kind != KIND_SYMMETRY)
        return false;
    Vector3 area = side_area_vector(cell, side);
    return fabs(area.at[axis]) > (1 - ROUNDING) * vector_length(area);
}

static int find_flat_axis(const Domain *domain) {
    const Mesh *mesh = &domain->mesh;
    for (int axis = 2; axis >= 0; axis--) {
        bool flat = true;
        for (local_index at = 0; flat && mesh->dimension == 3 && at < domain->owned_count; at++) {
            const MeshCell *cell = mesh_cell(mesh, at);
            int closing = 0;
            for (int side = 0; side < cell->side_count; side++)
                closing += closes_axis(mesh, cell, cell_sides(cell) + side, axis);
            flat = closing == 2;
        }
        if (comm_sum(domain->comm, !flat) == 0)
            return axis;
    }
    return NOT_FLAT;
}

// Breadth first from the lowest id. The smoother then sweeps in fronts, which suits it better than
// the partitioner's compact order, and successive cells do not wait for each other.
static void order_in_fronts(MPI_Comm comm, Mesh *mesh) {
    Domain domain = domain_create(comm, *mesh);
    local_index *order = NEW(local_index, mesh->cell_count);
    bool *listed = NEW(bool, mesh->cell_count);
    for (local_index seed = 0, count = 0, done = 0; seed < mesh->cell_count; seed++) {
        if (!listed[domain.addresses[seed].cell])
            listed[order[count++] = domain.addresses[seed].cell] = true;
        for (; done < count; done++) {
            for (int side = 0; side < domain_side_count(&domain, order[done]); side++) {
                local_index other = domain_links(&domain, order[done])[side].cell;
                if (other >= 0 && !listed[other])
                    listed[order[count++] = other] = true;
            }
        }
    }
    Mesh ordered = mesh_empty_like(mesh);
    int *ranks = NEW(int, mesh->cell_count);
    mesh_send_cells(MPI_COMM_SELF, mesh, (size_t)mesh->cell_count, order, ranks, &ordered);
    free(ranks);
    free(listed);
    free(order);
    domain_free(&domain);
    *mesh = ordered;
}

static Vector3 flattened(const Volumes *volumes, Vector3 vector) {
    if (volumes->flat_axis != NOT_FLAT)
        vector.at[volumes->flat_axis] = 0;
    return vector;
}

static double normal_distance(Vector3 normal, Vector3 span) {
    return fmax(vector_dot(normal, span), LEAST_COSINE * vector_length(span));
}

static void add_face(Volumes *volumes, local_index index, int place, bool orthogonal) {
    const Domain *domain = &volumes->domain;
    const MeshCell *cell = mesh_cell(&domain->mesh, index);
    const MeshSide *side = cell_sides(cell) + place;
    Link link = domain_links(domain, index)[place];
    local_index *listed = &volumes->face_of_side[domain->link_start[index] + (size_t)place];
    if (closes_axis(&domain->mesh, cell, side, volumes->flat_axis)) {
        *listed = NO_FACE;
        return;
    }
    Vector3 area = flattened(volumes, side_area_vector(cell, side));
    double size = vector_length(area);
    if (size > 0)
        volumes->sections[index] = fmin(volumes->sections[index], size);
    if (link.cell != NO_CELL && (link.cell < index || (link.cell == index && side->twin < place))) {
        *listed = volumes->face_of_side[domain->link_start[link.cell] + side->twin];
        return;
    }
    Vector3 normal = vector_scale(size > 0 ? 1 / size : 0, area);
    Vector3 centre = volumes->centres[index];
    Vector3 offset =
        flattened(volumes, vector_add(side_centroid(cell, side),
                                      vector_subtract(cell_corners(cell)->position, centre)));
    if (link.cell == NO_CELL) {
        *listed = ~volumes->outer_count;
        // Wall laws need the true height, also of a thin cell that is sheared along the wall.
        double height = fmax(fabs(vector_dot(normal, offset)), ROUNDING * vector_length(offset));
        volumes->outer[volumes->outer_count++] =
            (OuterFace){index, place, side->boundary, size, height, normal, offset};
        return;
    }
    Vector3 span =
        flattened(volumes, vector_add(vector_subtract(volumes->centres[link.cell], centre),
                                      mesh_translation(&domain->mesh, link.shift)));
    double near = fabs(vector_dot(normal, offset));
    double far = fabs(vector_dot(normal, vector_subtract(span, offset)));
    double weight = near + far > 0 ? far / (near + far) : 0.5;
    double distance = orthogonal ? vector_length(span) : normal_distance(normal, span);
    *listed = volumes->inner_count++;
    volumes->inner[*listed] = (InnerFace){{index, link.cell}, weight, size / distance, area, span};
    volumes->skews[*listed] = vector_subtract(offset, vector_scale(1 - weight, span));
    volumes->is_skewed |= vector_length(volumes->skews[*listed]) > ROUNDING * distance;
    volumes->is_orthogonal &= vector_length(vector_cross(normal, span)) <= ROUNDING * distance;
}

static void list_faces(Volumes *volumes, bool orthogonal) {
    const Domain *domain = &volumes->domain;
    size_t sides = domain->link_start[volumes->cells];
    size_t outer = 0;
    size_t shared = 0; // by two of the rank's own cells
    for (size_t at = 0; at < sides; at++) {
        outer += domain->links[at].cell == NO_CELL;
        shared += domain->links[at].cell >= 0 && domain->links[at].cell < volumes->cells;
    }
    volumes->face_of_side = NEW(local_index, sides);
    volumes->inner = NEW(InnerFace, sides - outer - shared / 2);
    volumes->skews = NEW(Vector3, sides - outer - shared / 2);
    volumes->outer = NEW(OuterFace, outer);
    volumes->sections = NEW(double, volumes->cells);
    volumes->is_orthogonal = true;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        volumes->sections[cell] = HUGE_VAL;
        for (int side = 0; side < domain_side_count(domain, cell); side++)
            add_face(volumes, cell, side, orthogonal);
    }
    volumes->is_orthogonal = comm_sum(domain->comm, !volumes->is_orthogonal) == 0;
    volumes->is_skewed = comm_sum(domain->comm, volumes->is_skewed) > 0;
}

static PetscInt *number_ghosts(const Volumes *volumes) {
    const Domain *domain = &volumes->domain;
    global_index end = volumes->cells;
    MPI_Scan(MPI_IN_PLACE, &end, 1, MPI_INT64_T, MPI_SUM, domain->comm);
    double *all = NEW(double, volumes->with_ghosts);
    for (local_index cell = 0; cell < volumes->cells; cell++)
        all[cell] = (double)(end - volumes->cells + cell);
    halo_share_once(domain, all);
    PetscInt *numbers = NEW(PetscInt, volumes->with_ghosts - volumes->cells);
    for (local_index ghost = volumes->cells; ghost < volumes->with_ghosts; ghost++)
        numbers[ghost - volumes->cells] = (PetscInt)all[ghost];
    free(all);
    return numbers;
}

static void connect(Volumes *volumes) {
    size_t count = 2 * (size_t)volumes->inner_count;
    Coupling *couplings = NEW(Coupling, count);
    for (size_t at = 0; at < count; at++) {
        const local_index *cells = volumes->inner[at / 2].cells;
        couplings[at] = (Coupling){cells[at % 2], cells[1 - at % 2]};
    }
    volumes->entries = allocate(count, sizeof(local_index));
    volumes->pattern =
        pattern_create(volumes->domain.comm, volumes->cells, volumes->with_ghosts - volumes->cells,
                       number_ghosts(volumes), count, couplings, (local_index *)volumes->entries);
    free(couplings);
    for (int width = 1; width < (int)COUNT_OF(volumes->doubles); width++) {
        MPI_Type_contiguous(width, MPI_DOUBLE, &volumes->doubles[width]);
        MPI_Type_commit(&volumes->doubles[width]);
    }
}

bool volumes_create(MPI_Comm comm, Mesh mesh, bool orthogonal, const char *source, Volumes *volumes,
                    Error *error) {
    order_in_fronts(comm, &mesh);
    *volumes = (Volumes){.domain = domain_create(comm, mesh), .cells = mesh.cell_count};
    // A block row has about 7 blocks of 16 values, and PETSc counts them all.
    size_t blocks = volumes->domain.link_start[volumes->cells] + (size_t)volumes->cells;
    if (mesh.global_cells > PETSC_MAX_INT / 4 || blocks > PETSC_MAX_INT / 16 || blocks > INT32_MAX)
        error_set_at(error, source, 0,
                     "the mesh has more cells than PETSc's indices can count, in "
                     "all or on one rank; use more ranks, or a PETSc with 64-bit indices");
    if (!all_succeeded(comm, error))
        return false;
    Domain *domain = &volumes->domain;
    domain_grow(domain);
    volumes->with_ghosts = domain->near_count;
    volumes->flat_axis = find_flat_axis(domain);
    for (int axis = 0; axis < 3; axis++)
        if (axis != volumes->flat_axis)
            volumes->axes[volumes->dimension++] = axis;
    volumes->centres = NEW(Vector3, volumes->with_ghosts);
    volumes->sizes = NEW(double, volumes->with_ghosts);
    for (local_index cell = 0; cell < volumes->with_ghosts; cell++)
        measure_cell(mesh_cell(&domain->mesh, cell), mesh.dimension, &volumes->centres[cell],
                     &volumes->sizes[cell]);
    list_faces(volumes, orthogonal);
    connect(volumes);
    return true;
}

void volumes_update_ghosts(const Volumes *volumes, int width, void *values) {
    pattern_update_ghosts(&volumes->pattern, volumes->doubles[width],
                          (size_t)width * sizeof(double), values);
}

void volumes_free(Volumes *volumes) {
    if (volumes->entries) {
        pattern_free(&volumes->pattern);
        for (size_t width = 1; width < COUNT_OF(volumes->doubles); width++)
            MPI_Type_free(&volumes->doubles[width]);
    }
    void *const arrays[] = {volumes->centres,      volumes->sizes,  volumes->sections,
                            volumes->inner,        volumes->skews,  volumes->outer,
                            volumes->face_of_side, volumes->entries};
    for (size_t at = 0; at < COUNT_OF(arrays); at++)
        free(arrays[at]);
    domain_free(&volumes->domain);
}
