// Cell records from the faces round each cell, which may be of any number and size.
#include <inttypes.h>
#include <string.h>

#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/measure.h"

// Far above any real cell, and low enough for the searches below and a record's 16-bit places.
enum { MAX_CELL_VERTICES = 4096 };
enum { FACES_AHEAD = 16 };

// Where two sides of a cell meet: at an edge, or in 2D at a corner. Sides that face the same way
// pass it in opposite senses.
typedef struct {
    uint16_t side;
    bool rising;
} Hinge;

// Scratch space for one cell at a time.
typedef struct {
    global_index corners[MAX_CELL_VERTICES];
    uint16_t vertices[MAX_CELL_VERTICES];
    Hinge hinges[MAX_CELL_VERTICES];
    uint32_t hinge_corners[MAX_CELL_VERTICES]; // both in one word, for a search that vectorises
    int first_hinge[MAX_CELL_VERTICES + 1];    // by side
    uint16_t queue[MAX_CELL_VERTICES];
    int8_t facing[MAX_CELL_VERTICES]; // by side: 1 as the first, -1 opposite, 0 not yet known
} Workspace;

static void list_hinges(const MeshCell *cell, Workspace *work) {
    Hinge *hinge = work->hinges;
    for (uint16_t side = 0; side < cell->side_count; side++) {
        int count = cell_sides(cell)[side].vertex_count;
        const uint16_t *vertices = side_vertices(cell, &cell_sides(cell)[side]);
        for (int vertex = 0; vertex < count; vertex++) {
            uint16_t from = vertices[vertex];
            uint16_t to = vertices[next_vertex(vertex, count)];
            to = count == 2 ? from : to;
            work->hinge_corners[hinge - work->hinges] =
                from < to ? (uint32_t)from << 16 | to : (uint32_t)to << 16 | from;
            *hinge++ = (Hinge){side, count == 2 ? vertex == 0 : from < to};
        }
        work->first_hinge[side + 1] = (int)(hinge - work->hinges);
        work->facing[side] = 0;
    }
}

// The one other hinge on the same corners, or null if there is none or several.
static const Hinge *mate_of(const Workspace *work, int place, int count) {
    int found = 0;
    int sum = 0;
    for (int other = 0; other < count; other++) {
        int same = work->hinge_corners[other] == work->hinge_corners[place];
        found += same;
        sum += same ? other : 0;
    }
    return found == 2 ? &work->hinges[sum - place] : nullptr;
}

// Turns all sides the way of the first, by topology alone, since a thin, warped cell defeats tests
// of direction. False unless they form one closed surface.
static bool orient_alike(MeshCell *cell, Workspace *work) {
    list_hinges(cell, work);
    work->queue[0] = 0;
    work->facing[0] = 1;
    int reached = 1;
    for (int head = 0; head < reached; head++) {
        int side = work->queue[head];
        for (int place = work->first_hinge[side]; place < work->first_hinge[side + 1]; place++) {
            const Hinge *hinge = &work->hinges[place];
            const Hinge *mate = mate_of(work, place, work->first_hinge[cell->side_count]);
            if (!mate)
                return false;
            int8_t facing = (int8_t)(work->facing[side] * (mate->rising == hinge->rising ? -1 : 1));
            if (!work->facing[mate->side]) {
                work->facing[mate->side] = facing;
                work->queue[reached++] = mate->side;
            } else if (work->facing[mate->side] != facing) {
                return false;
            }
        }
        if (work->facing[side] < 0)
            side_reverse(cell, &cell_sides(cell)[side]);
    }
    return reached == cell->side_count;
}

// `faces` is [count], by id.
static bool add_polyhedron(const Assembly *assembly, local_index place, const RawFace **faces,
                           size_t count, Workspace *work) {
    const char *file = assembly->raw->file;
    global_index id = assembly->first_cell + place;
    if (!count)
        return fail_at(assembly->error, file, 0, "cell %" PRId64 " has no faces", id + 1);
    long line = assembly->lines[place] = faces[0]->line;

    int corner_count = 0;
    int vertex_count = 0;
    for (size_t side = 0; side < count; side++)
        for (int vertex = 0; vertex < faces[side]->node_count; vertex++) {
            if (vertex_count == MAX_CELL_VERTICES)
                return fail_at(assembly->error, file, line,
                               "the faces of cell %" PRId64 " have more than %d vertices in all",
                               id + 1, MAX_CELL_VERTICES);
            uint16_t corner = 0;
            work->corners[corner_count] = faces[side]->nodes[vertex];
            while (work->corners[corner] != faces[side]->nodes[vertex])
                corner++;
            corner_count += corner == corner_count;
            work->vertices[vertex_count++] = corner;
        }

    MeshCell *cell = mesh_add_cell(assembly->mesh, id, corner_count, (int)count, vertex_count);
    for (int corner = 0; corner < corner_count; corner++)
        cell_corners(cell)[corner].node = work->corners[corner];
    for (size_t side = 0, first_vertex = 0; side < count; side++) {
        cell_sides(cell)[side] = (MeshSide){.neighbour = NO_CELL,
                                            .boundary = faces[side]->zone,
                                            .first_vertex = (uint16_t)first_vertex,
                                            .vertex_count = (uint8_t)faces[side]->node_count};
        first_vertex += (size_t)faces[side]->node_count;
    }
    memcpy(side_vertices(cell, cell_sides(cell)), work->vertices,
           (size_t)vertex_count * sizeof *work->vertices);
    if (!orient_alike(cell, work))
        return fail_at(assembly->error, file, line,
                       "the faces of cell %" PRId64 ", of which this is the first, do not close it",
                       id + 1);
    return true;
}

typedef struct {
    global_index cells;
    int ranks;
} Shares;

static int owners_of_cells(const RawFace *face, const void *context, int ranks[2]) {
    const Shares *shares = context;
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (face->cells[i] != NO_CELL)
            ranks[count++] = share_owner(shares->cells, shares->ranks, face->cells[i]);
    return count == 2 && ranks[0] == ranks[1] ? 1 : count;
}

static int by_id(const void *a, const void *b) {
    global_index first = (*(const RawFace *const *)a)->id;
    global_index second = (*(const RawFace *const *)b)->id;
    return (first > second) - (first < second);
}

// Returns the faces of this rank's cells, cell by cell; `ends` is [share] and zero on entry.
static const RawFace **group_by_cell(const Assembly *assembly, const FaceList *faces,
                                     size_t *ends) {
    FOR_EACH_FACE(face, faces) {
        for (int i = 0; i < 2; i++) {
            global_index cell = face->cells[i] - assembly->first_cell;
            if (cell >= 0 && cell < assembly->share)
                ends[cell]++;
        }
    }
    size_t total = 0;
    for (local_index cell = 0; cell < assembly->share; cell++) {
        total += ends[cell];
        ends[cell] = total - ends[cell];
    }
    const RawFace **grouped = NEW(const RawFace *, total);
    FOR_EACH_FACE(face, faces) {
        for (int i = 0; i < 2; i++) {
            global_index cell = face->cells[i] - assembly->first_cell;
            if (cell >= 0 && cell < assembly->share)
                grouped[ends[cell]++] = face;
        }
    }
    return grouped;
}

bool cells_from_faces(Assembly *assembly) {
    RawMesh *raw = assembly->raw;
    Shares shares = {raw->global_cells, comm_size(assembly->comm)};
    FaceList faces = raw->faces;
    raw->faces = (FaceList){};
    if (shares.ranks > 1) {
        FaceList given = faces;
        faces = face_list_send(assembly->comm, &given, owners_of_cells, &shares);
        free(given.items);
    }

    size_t *ends = NEW(size_t, assembly->share);
    const RawFace **grouped = group_by_cell(assembly, &faces, ends);
    Workspace *work = NEW(Workspace, 1);
    size_t fetched = 0;
    for (local_index cell = 0; cell < assembly->share; cell++) {
        size_t start = cell ? ends[cell - 1] : 0;
        // A cell's faces lie anywhere in the list, and may reach into a second cache line.
        for (; fetched < ends[assembly->share - 1] && fetched < ends[cell] + FACES_AHEAD;
             fetched++) {
            __builtin_prefetch(grouped[fetched]);
            __builtin_prefetch(grouped[fetched]->nodes + 2);
        }
        qsort((void *)(grouped + start), ends[cell] - start, sizeof(const RawFace *), by_id);
        if (!add_polyhedron(assembly, cell, grouped + start, ends[cell] - start, work))
            break;
    }
    free(work);
    free((void *)grouped);
    free(ends);
    free(faces.items);
    return all_succeeded(assembly->comm, assembly->error);
}
