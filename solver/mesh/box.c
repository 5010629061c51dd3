#include "solver/mesh/box.h"

#include "solver/base/collective.h"
#include "solver/base/portable_math.h"
#include "solver/mesh/lattice.h"
#include "solver/mesh/numbering.h"

static constexpr double MAX_CELLS = 1e12;
enum { HYBRID_MIN_COLUMNS = 3 };

static void choose_divisions(BoxSpec *spec) {
    // An axis shorter than one brick still takes a whole one, which lengthens the others' bricks.
    double bricks = (double)spec->cells / box_cells_per_brick(spec->shape);
    double edge = 0;
    for (int pass = 0; pass < 3; pass++) {
        double logarithm = -portable_log(bricks);
        int axes = 0;
        for (int axis = 0; axis < 3; axis++)
            if (spec->size[axis] > edge) {
                logarithm += portable_log(spec->size[axis]);
                axes++;
            }
        if (axes)
            edge = portable_exp(logarithm / axes);
    }
    for (int axis = 0; axis < 3; axis++)
        spec->divisions[axis] = spec->size[axis] > edge ? llrint(spec->size[axis] / edge) : 1;
    while (spec->shape == BOX_HYBRID &&
           spec->divisions[0] * spec->divisions[1] < HYBRID_MIN_COLUMNS)
        spec->divisions[spec->divisions[1] < spec->divisions[0]]++;
}

static bool complete_spec(BoxSpec *spec, Error *error) {
    const int64_t *divisions = spec->divisions;
    for (int axis = 0; axis < 3; axis++)
        if (!(spec->size[axis] > 0 && isfinite(spec->size[axis])))
            return fail(error, STATUS_BAD_INPUT, "the box's size must be positive along each axis");
    if (!(spec->jitter >= 0 && spec->jitter <= BOX_MAX_JITTER))
        return fail(error, STATUS_BAD_INPUT,
                    "the box's jitter is %g; cells stay valid only from 0 to %g", spec->jitter,
                    BOX_MAX_JITTER);
    if (box_dimension(spec->shape) == 2) {
        if (divisions[2] > 1)
            return fail(error, STATUS_BAD_INPUT,
                        "a box of quadrilaterals or triangles is flat, so its divisions along z "
                        "must be 1, not %lld",
                        (long long)divisions[2]);
        spec->size[2] = 0;
        spec->periodic[2] = false;
    }
    if (!divisions[0] && !divisions[1] && !divisions[2]) {
        if (spec->cells < 1 || (double)spec->cells > MAX_CELLS)
            return fail(error, STATUS_BAD_INPUT, "the box needs from 1 to %g cells", MAX_CELLS);
        choose_divisions(spec);
    }
    if (divisions[0] < 1 || divisions[1] < 1 || divisions[2] < 1 ||
        (double)divisions[0] * (double)divisions[1] * (double)divisions[2] > MAX_CELLS)
        return fail(error, STATUS_BAD_INPUT,
                    "the box needs at least one division along each axis, and at most %g bricks",
                    MAX_CELLS);
    if (spec->shape == BOX_HYBRID && divisions[0] * divisions[1] < HYBRID_MIN_COLUMNS)
        return fail(error, STATUS_BAD_INPUT,
                    "a hybrid box needs at least %d bricks in each layer along z",
                    HYBRID_MIN_COLUMNS);
    return true;
}

static Vector3 node_position(const Lattice *lattice, Point point) {
    const BoxSpec *spec = lattice->context;
    Point master = point;
    for (int axis = 0; axis < 3; axis++)
        if (spec->periodic[axis])
            master.at[axis] %= spec->divisions[axis];
    uint64_t random = scramble((uint64_t)spec->seed) ^ (uint64_t)lattice_node(lattice, master);
    Vector3 move = {};
    for (int axis = 0; axis < 3; axis++) {
        random = scramble(random);
        if (spec->periodic[axis] || point.at[axis] % spec->divisions[axis])
            move.at[axis] = spec->jitter * ((double)(random >> 11) * 0x1p-52 - 1);
    }
    double length = vector_length(move);
    if (length > BOX_MAX_JITTER)
        move = vector_scale(BOX_MAX_JITTER / length, move);
    Vector3 position;
    for (int axis = 0; axis < 3; axis++)
        position.at[axis] = spec->size[axis] * (((double)point.at[axis] + move.at[axis]) /
                                                (double)spec->divisions[axis]);
    return position;
}

static void add_periodic_pairs(const Lattice *lattice, Point point, RawMesh *raw) {
    const BoxSpec *spec = lattice->context;
    global_index id = lattice_node(lattice, point);
    for (int axis = 0, pairing = 0; axis < 3; pairing += spec->periodic[axis++]) {
        if (!spec->periodic[axis] || point.at[axis] < spec->divisions[axis])
            continue;
        Point master = point;
        master.at[axis] = 0;
        APPEND(raw->node_pairs,
               (RawPair){.copy = id, .master = lattice_node(lattice, master), .pairing = pairing});
    }
}

// A hybrid box is columns along z: half hexahedra, a quarter prisms, and a quarter (BOX_HYBRID)
// split about their centres. Columns beyond the box repeat it. In a mixed rectangle, each brick
// is a quadrilateral or two triangles by the toss of a coin.
static BoxShape column_shape(const Lattice *lattice, Point brick) {
    const BoxSpec *spec = lattice->context;
    if (spec->shape == BOX_MIXED)
        return scramble(scramble(~(uint64_t)spec->seed) ^ (uint64_t)lattice_node(lattice, brick)) >>
                       63
                   ? BOX_TRIANGLE
                   : BOX_QUAD;
    if (spec->shape != BOX_HYBRID)
        return spec->shape;
    const int64_t *divisions = spec->divisions;
    int64_t columns = divisions[0] * divisions[1];
    int64_t column = (brick.at[0] + divisions[0]) % divisions[0] * divisions[1] +
                     (brick.at[1] + divisions[1]) % divisions[1];
    if (column < columns / 2)
        return BOX_HEX;
    return column < 3 * columns / 4 ? BOX_PRISM : BOX_HYBRID;
}

static int side_zone(const Lattice *lattice, Point brick, int axis, int end) {
    const BoxSpec *spec = lattice->context;
    return axis < box_dimension(spec->shape) && !spec->periodic[axis] &&
                   lattice_ends_at(lattice, brick, axis, end)
               ? 2 * axis + end
               : NO_ZONE;
}

static void describe_sides(const BoxSpec *spec, RawMesh *raw) {
    static const char *const walls[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
    for (int wall = 0; wall < 2 * raw->dimension; wall++)
        raw_add_zone(raw, walls[wall], 0);
    for (int axis = 0; axis < 3; axis++) {
        RawPairing pairing = {.given = true};
        pairing.translation.at[axis] = spec->size[axis];
        if (spec->periodic[axis])
            APPEND(raw->pairings, pairing);
    }
}

bool box_generate(MPI_Comm comm, const BoxSpec *spec, RawMesh *raw, Error *error) {
    BoxSpec box = *spec;
    if (!complete_spec(&box, error))
        return false;
    Lattice lattice = {.divisions = box.divisions,
                       .context = &box,
                       .position = node_position,
                       .shape = column_shape,
                       .zone = side_zone,
                       .add_with_node = add_periodic_pairs};
    int ranks = comm_size(comm);
    if ((double)lattice_bricks(&lattice) * box_cells_per_brick(box.shape) / ranks > MAX_RANK_CELLS)
        return fail(error, STATUS_BAD_INPUT, "the box is too large for %d ranks; use more", ranks);

    *raw = (RawMesh){.file = "the generated box", .dimension = box_dimension(box.shape)};
    describe_sides(&box, raw);
    lattice_generate(comm, &lattice, raw);
    return true;
}
