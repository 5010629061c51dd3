// The boundary conditions and periodic connections of a CGNS block. Every rank reads them all.
#include <string.h>

#include "solver/mesh/formats/cgns.h"

static const struct {
    CGNS_ENUMT(BCType_t) type;
    BoundaryKind kind;
} TYPES[] = {
    {CGNS_ENUMV(BCWall), KIND_WALL},
    {CGNS_ENUMV(BCWallViscous), KIND_WALL},
    {CGNS_ENUMV(BCWallViscousHeatFlux), KIND_WALL},
    {CGNS_ENUMV(BCWallViscousIsothermal), KIND_WALL},
    {CGNS_ENUMV(BCWallInviscid), KIND_SLIP_WALL},
    {CGNS_ENUMV(BCSymmetryPlane), KIND_SYMMETRY},
    {CGNS_ENUMV(BCFarfield), KIND_FAR_FIELD},
    {CGNS_ENUMV(BCInflow), KIND_INFLOW},
    {CGNS_ENUMV(BCInflowSubsonic), KIND_INFLOW},
    {CGNS_ENUMV(BCInflowSupersonic), KIND_INFLOW},
    {CGNS_ENUMV(BCTunnelInflow), KIND_INFLOW},
    {CGNS_ENUMV(BCOutflow), KIND_OUTFLOW},
    {CGNS_ENUMV(BCOutflowSubsonic), KIND_OUTFLOW},
    {CGNS_ENUMV(BCOutflowSupersonic), KIND_OUTFLOW},
    {CGNS_ENUMV(BCTunnelOutflow), KIND_OUTFLOW},
};

// Families are optional, so a failure to find one is no error.
static CGNS_ENUMT(BCType_t) family_type(const Cgns *cgns, int condition) {
    CGNS_ENUMT(BCType_t) type = CGNS_ENUMV(BCTypeNull);
    char path[CG_MAX_GOTO_DEPTH * CGNS_NAME_SIZE + 1];
    int families = 0;
    if (cg_goto(cgns->file, cgns->base, "Zone_t", cgns->block, "ZoneBC_t", 1, "BC_t", condition,
                "end") ||
        cg_famname_read(path) || cg_nfamilies(cgns->file, cgns->base, &families))
        return type;
    const char *wanted = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (int family = 1; family <= families; family++) {
        char name[CGNS_NAME_SIZE];
        int conditions = 0;
        int geometries = 0;
        if (!cg_family_read(cgns->file, cgns->base, family, name, &conditions, &geometries) &&
            conditions && !strcmp(name, wanted))
            cg_fambc_read(cgns->file, cgns->base, family, 1, name, &type);
    }
    return type;
}

static void file_list(Cgns *cgns, const Condition *condition, const cgsize_t *points,
                      cgsize_t count) {
    for (const cgsize_t *point = points; count > 0; count--, point += cgns->directions) {
        int64_t index = 0;
        for (int direction = cgns->directions - 1; direction >= 0; direction--)
            index = index * cgns->nodes_along[direction] + point[direction] - 1;
        int64_t key[] = {(int64_t)cgns->conditions.count, index + 1};
        if (condition->of_nodes)
            numbering_add(&cgns->listed_nodes, key);
        else if ((size_t)numbering_add(&cgns->listed_elements, &key[1]) ==
                 cgns->element_zones.count)
            APPEND(cgns->element_zones, condition->zone);
    }
}

// A range may run either way. One of faces in a structured block becomes that of their nodes.
static void file_range(const Cgns *cgns, Condition *condition, const cgsize_t *points,
                       CGNS_ENUMT(GridLocation_t) location) {
    static const CGNS_ENUMT(GridLocation_t)
        across[] = {CGNS_ENUMV(IFaceCenter), CGNS_ENUMV(JFaceCenter), CGNS_ENUMV(KFaceCenter)};
    for (int direction = 0; direction < cgns->directions && direction < 3; direction++) {
        cgsize_t from = points[direction];
        cgsize_t to = points[cgns->directions + direction];
        condition->range[0][direction] = from < to ? from : to;
        condition->range[1][direction] = from < to ? to : from;
        if (cgns->directions > 1 && !condition->of_nodes && location != across[direction])
            condition->range[1][direction]++;
    }
}

static void read_condition(Cgns *cgns, int index) {
    char name[CGNS_NAME_SIZE];
    CGNS_ENUMT(BCType_t) type;
    CGNS_ENUMT(PointSetType_t) set;
    CGNS_ENUMT(DataType_t) normal_type;
    CGNS_ENUMT(GridLocation_t) location;
    cgsize_t count = 0;
    cgsize_t normals = 0;
    int normal_index[3];
    int data_sets = 0;
    if (!cgns_check(cgns,
                    cg_boco_info(cgns->file, cgns->base, cgns->block, index, name, &type, &set,
                                 &count, normal_index, &normals, &normal_type, &data_sets)) ||
        !cgns_check(cgns, cg_boco_gridlocation_read(cgns->file, cgns->base, cgns->block, index,
                                                    &location)) ||
        !scanner_check_count(cgns->scanner, count, 1, "boundary points"))
        return;
    Condition condition = {
        .zone = raw_add_zone(cgns->raw, name, 0),
        .of_nodes = location == CGNS_ENUMV(Vertex) &&
                    (set == CGNS_ENUMV(PointList) || set == CGNS_ENUMV(PointRange)),
        .listed = set == CGNS_ENUMV(PointList) || set == CGNS_ENUMV(ElementList)};
    if (cgns->directions > 1 && !condition.of_nodes &&
        (condition.listed || location < CGNS_ENUMV(IFaceCenter) ||
         location > CGNS_ENUMV(KFaceCenter)))
        scanner_fail(cgns->scanner,
                     "in a structured zone, boundary %s must be given by its nodes "
                     "or by a range of I, J or K faces",
                     name);

    RawZone *zone = &cgns->raw->zones.items[condition.zone];
    zone->inferred = condition.of_nodes;
    if (type == CGNS_ENUMV(FamilySpecified))
        type = family_type(cgns, index);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (TYPES[i].type == type)
            zone->kind = TYPES[i].kind;

    cgsize_t *points = NEW(cgsize_t, ((size_t)count + 1) * (size_t)cgns->directions);
    if (cgns_check(cgns,
                   cg_boco_read(cgns->file, cgns->base, cgns->block, index, points, nullptr))) {
        if (condition.listed)
            file_list(cgns, &condition, points, count);
        else
            file_range(cgns, &condition, points, location);
        condition.of_nodes |= cgns->directions > 1;
        APPEND(cgns->conditions, condition);
    }
    free(points);
}

typedef int PeriodicReader(int file, int base, int block, int connection, float *centre,
                           float *angle, float *translation);

// Only the translation is taken; which faces it pairs follows from where they lie.
static void read_periodic(const Cgns *cgns, int connections, PeriodicReader *read) {
    RawMesh *raw = cgns->raw;
    for (int connection = 1; connection <= connections; connection++) {
        float centre[3] = {};
        float angle[3] = {};
        float move[3] = {};
        if (read(cgns->file, cgns->base, cgns->block, connection, centre, angle, move) != CG_OK)
            continue;
        if (angle[0] != 0 || angle[1] != 0 || angle[2] != 0)
            scanner_fail(cgns->scanner, "the mesh's periodicity is rotational; only translational "
                                        "periodicity is supported");
        Vector3 translation = {{move[0], move[1], move[2]}};
        bool known = false;
        for (size_t seam = 0; seam < raw->seams.count; seam++)
            known |= vector_length(vector_subtract(raw->seams.items[seam], translation)) == 0 ||
                     vector_length(vector_add(raw->seams.items[seam], translation)) == 0;
        if (!known)
            APPEND(raw->seams, translation);
    }
}

void cgns_read_conditions(Cgns *cgns) {
    int count = 0;
    cgns_check(cgns, cg_nbocos(cgns->file, cgns->base, cgns->block, &count));
    for (int index = 1; index <= count && scanner_ok(cgns->scanner); index++)
        read_condition(cgns, index);
    if (cgns_check(cgns, cg_nconns(cgns->file, cgns->base, cgns->block, &count)))
        read_periodic(cgns, count, cg_conn_periodic_read);
    if (cgns_check(cgns, cg_n1to1(cgns->file, cgns->base, cgns->block, &count)))
        read_periodic(cgns, count, cg_1to1_periodic_read);
}

void cgns_forget_conditions(Cgns *cgns) {
    CLEAR(cgns->conditions);
    CLEAR(cgns->element_zones);
    numbering_free(&cgns->listed_nodes);
    numbering_free(&cgns->listed_elements);
}

int cgns_element_zone(const Cgns *cgns, cgsize_t element) {
    local_index listed = numbering_find(&cgns->listed_elements, &(int64_t){element});
    if (listed != NO_KEY)
        return cgns->element_zones.items[listed];
    for (size_t i = 0; i < cgns->conditions.count; i++) {
        const Condition *condition = &cgns->conditions.items[i];
        if (!condition->of_nodes && !condition->listed && element >= condition->range[0][0] &&
            element <= condition->range[1][0])
            return condition->zone;
    }
    return NO_ZONE;
}
