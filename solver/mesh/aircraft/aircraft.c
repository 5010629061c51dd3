#include "solver/mesh/aircraft/aircraft.h"

#include <inttypes.h>

#include "solver/mesh/aircraft/airframe.h"

// The aerofoils follow, by their index among the wing's parts.
enum { ZONE_INLET, ZONE_OUTLET, ZONE_TUNNEL, ZONE_SYMMETRY, ZONE_FUSELAGE, ZONE_WING };

static constexpr double CELLS_PER_BRICK = 1.05;

// The index of the aerofoil that these bricks touch, if they lie at the sheet; or -1.
static int aerofoil_at(const Airframe *airframe, Point brick) {
    int part = airframe_part(airframe, brick.at[STREAMWISE]);
    bool solid = part >= 0 && airframe->design->parts[part].thickness > 0;
    return solid && brick.at[SPANWISE] < airframe->tip ? part : -1;
}

// The two surfaces of an aerofoil share the nodes of its edges and its tip.
static bool is_slit(const Airframe *airframe, Point point) {
    if (point.at[VERTICAL] != airframe->sheet)
        return false;
    int part = aerofoil_at(airframe, point);
    return part >= 0 && point.at[STREAMWISE] > airframe->part_starts[part];
}

static Vector3 node_position(const Lattice *lattice, Point point) {
    return airframe_position(lattice->context, point, false);
}

static void add_lower_surface(const Lattice *lattice, Point point, RawMesh *raw) {
    if (is_slit(lattice->context, point))
        APPEND(raw->nodes, (RawNode){.id = lattice_twin_node(lattice, point),
                                     .position = airframe_position(lattice->context, point, true)});
}

static global_index corner_node(const Lattice *lattice, Point brick, Point corner) {
    bool below = brick.at[VERTICAL] < corner.at[VERTICAL] && is_slit(lattice->context, corner);
    return below ? lattice_twin_node(lattice, corner) : lattice_node(lattice, corner);
}

// Bricks are split above and below the wake, where they are nearest to cubes.
static BoxShape brick_shape(const Lattice *lattice, Point brick) {
    const Airframe *airframe = lattice->context;
    int64_t trailing = airframe->part_starts[airframe->design->part_count];
    double aft = ((double)(brick.at[STREAMWISE] - trailing) + 0.5) /
                 (double)(airframe->divisions[STREAMWISE] - trailing);
    double layer = fabs((double)(brick.at[VERTICAL] - airframe->sheet) + 0.5);
    double out = (layer - (double)airframe->fuselage_layers) /
                 (double)(airframe->sheet - airframe->fuselage_layers);
    if (aft < 0.55 || aft > 0.85 || out < 0.2 || out > 0.55)
        return BOX_HEX;
    return aft < 0.73 ? BOX_PRISM : BOX_HYBRID;
}

static bool on_fuselage(const Airframe *airframe, Point brick) {
    int64_t layer = brick.at[VERTICAL] - airframe->sheet;
    int64_t station = brick.at[STREAMWISE];
    return layer >= -airframe->fuselage_layers && layer < airframe->fuselage_layers &&
           airframe_fuselage_width(airframe, station) +
                   airframe_fuselage_width(airframe, station + 1) >
               0;
}

static int side_zone(const Lattice *lattice, Point brick, int axis, int end) {
    const Airframe *airframe = lattice->context;
    if (axis == VERTICAL && brick.at[VERTICAL] + end == airframe->sheet) {
        int part = aerofoil_at(airframe, brick);
        return part < 0 ? NO_ZONE : ZONE_WING + part;
    }
    if (!lattice_ends_at(lattice, brick, axis, end))
        return NO_ZONE;
    if (axis == STREAMWISE)
        return end ? ZONE_OUTLET : ZONE_INLET;
    if (axis == VERTICAL || end)
        return ZONE_TUNNEL;
    return on_fuselage(airframe, brick) ? ZONE_FUSELAGE : ZONE_SYMMETRY;
}

static void add_zone(RawMesh *raw, const char *name, BoundaryKind kind) {
    int zone = raw_add_zone(raw, name, 0);
    raw->zones.items[zone].kind = kind;
}

static void add_zones(const Design *design, RawMesh *raw) {
    add_zone(raw, "inlet", KIND_FAR_FIELD);
    add_zone(raw, "outlet", KIND_FAR_FIELD);
    // Unlike a slip wall, this adds nothing to the forces.
    add_zone(raw, "tunnel", KIND_SYMMETRY);
    add_zone(raw, "symmetry", KIND_SYMMETRY);
    add_zone(raw, "fuselage", design->wall);
    for (int part = 0; part < design->part_count; part++)
        add_zone(raw, design->parts[part].name, design->wall);
}

bool aircraft_generate(MPI_Comm comm, GeneratedGeometry geometry, int64_t cells, RawMesh *raw,
                       Error *error) {
    const Design *design = aircraft_design(geometry);
    if (cells < AIRCRAFT_MIN_CELLS)
        return fail(error, STATUS_BAD_INPUT, "mesh.cells is %" PRId64 ", but %s needs at least %d",
                    cells, design->description, AIRCRAFT_MIN_CELLS);
    if (!check_cells_per_rank(comm, design->description, cells, error))
        return false;

    Airframe airframe = airframe_create(design, (double)cells / CELLS_PER_BRICK);
    Lattice lattice = {.divisions = airframe.divisions,
                       .context = &airframe,
                       .position = node_position,
                       .shape = brick_shape,
                       .zone = side_zone,
                       .add_with_node = add_lower_surface,
                       .corner_node = corner_node};
    *raw = (RawMesh){.file = design->description, .dimension = 3};
    add_zones(design, raw);
    lattice_generate(comm, &lattice, raw);
    airframe_free(&airframe);
    return true;
}
