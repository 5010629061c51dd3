#include "solver/scheme/search.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

enum {
    // A search looks at this many cells for each that it wants, but at least at MAX_STENCIL.
    FOUND_PER_MEMBER = 7,
    MAX_FOUND = 1280,
    MAX_SEEN = (MAX_FOUND + 1) * MAX_SIDES + 1,
    TABLE_BITS = 13, // the table of cells seen must have room for MAX_SEEN
};

static_assert(MAX_FOUND >= FOUND_PER_MEMBER * 2 * MAX_TERMS, "room for the largest sector");

// Squared distances this close are a tie, so that rounding in a mesh file breaks no symmetry.
static constexpr double TIE = 1 + 1e-4;
// A sector takes centroids up to this angle, in radians, outside its cone. Narrower cones reach
// farther, and their fits differ enough from the central one to disturb smooth flow.
static constexpr double CONE_MARGIN = 0.25;
// Small cells crowd a large one's stencil to one side, and noise then grows. So a member below this
// share of the cell's volume counts for less than one, down to the least share.
static constexpr double FULL_BULK = 0.5;
static constexpr double LEAST_SHARE = 0.25;

typedef struct {
    Link link;
    Vector3 offset; // from the centre's centroid; in its frame unless the distance is physical
    int layer;
} Candidate;

typedef struct {
    double distance_squared;
    global_index id; // at hand for ties, of which regular meshes are full
    int candidate;
} Entry;

typedef struct {
    uint64_t image;
    uint32_t visit; // the slot is in use if this is the current one
} Slot;

struct Search {
    const Domain *domain;
    const Geometry *geometry;
    Viewpoint viewpoint;
    Distance distance;
    bool met_boundary, cut_short;
    uint32_t visit;
    int seen_count, waiting_count, found_count;
    Candidate seen[MAX_SEEN];
    Entry waiting[MAX_SEEN]; // a binary heap
    Entry found[MAX_FOUND];
    double reach[MAX_FOUND]; // largest squared distance up to each cell found
    Slot table[1 << TABLE_BITS];
};

Search *search_create(const Domain *domain, const Geometry *geometry) {
    Search *search = NEW(Search, 1);
    search->domain = domain;
    search->geometry = geometry;
    return search;
}

void search_free(Search *search) {
    free(search);
}

static bool see_for_first_time(Search *search, Link link) {
    uint32_t shifts = 0;
    memcpy(&shifts, link.shift, sizeof link.shift);
    uint64_t image = (uint64_t)shifts << 32 | (uint32_t)link.cell;
    size_t slot = (size_t)(image * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS));
    for (; search->table[slot].visit == search->visit; slot = (slot + 1) % COUNT_OF(search->table))
        if (search->table[slot].image == image)
            return false;
    search->table[slot] = (Slot){image, search->visit};
    return true;
}

static inline bool comes_before(const Search *search, Entry a, Entry b) {
    if (a.distance_squared != b.distance_squared)
        return a.distance_squared < b.distance_squared;
    if (a.id != b.id)
        return a.id < b.id;
    return compare_images(search->domain, search->seen[a.candidate].link,
                          search->seen[b.candidate].link) < 0;
}

static void sift_up(Search *search, int place, Entry entry) {
    for (; place > 0 && comes_before(search, entry, search->waiting[(place - 1) / 2]);
         place = (place - 1) / 2)
        search->waiting[place] = search->waiting[(place - 1) / 2];
    search->waiting[place] = entry;
}

static Entry take_nearest(Search *search) {
    Entry nearest = search->waiting[0];
    int count = --search->waiting_count;
    int place = 0;
    for (int child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count &&
                 comes_before(search, search->waiting[child + 1], search->waiting[child]);
        search->waiting[place] = search->waiting[child];
    }
    sift_up(search, place, search->waiting[count]);
    return nearest;
}

static Vector3 in_search_coordinates(const Search *search, Vector3 offset) {
    return search->distance == DISTANCE_PHYSICAL
               ? offset
               : symmetric_times(&search->geometry->shapes[search->viewpoint.cell].to_frame,
                                 offset);
}

static void add_neighbours(Search *search, const Candidate *from) {
    const Link *links = domain_links(search->domain, from->link.cell);
    for (int side = 0; side < domain_side_count(search->domain, from->link.cell); side++) {
        Link link = links[side];
        if (link.cell < 0) {
            search->met_boundary |= link.cell == NO_CELL;
            search->cut_short |= link.cell == NOT_FETCHED;
            continue;
        }
        for (int period = 0; period < MAX_PERIODS; period++)
            link.shift[period] = (int8_t)(link.shift[period] + from->link.shift[period]);
        if (!see_for_first_time(search, link))
            continue;
        Vector3 offset =
            in_search_coordinates(search, member_offset(search->geometry, &search->domain->mesh,
                                                        search->viewpoint, link));
        int layer = from->layer + 1;
        double distance_squared =
            search->distance == DISTANCE_IN_LAYERS ? layer * layer : vector_dot(offset, offset);
        search->seen[search->seen_count] = (Candidate){link, offset, layer};
        sift_up(search, search->waiting_count++,
                (Entry){distance_squared, search->domain->ids[link.cell], search->seen_count++});
    }
}

void search_start(Search *search, Viewpoint viewpoint, Distance distance) {
    search->viewpoint = viewpoint;
    search->distance = distance;
    search->met_boundary = false;
    search->visit++;
    search->seen_count = search->waiting_count = search->found_count = 0;
    Candidate centre = {.link.cell = viewpoint.cell};
    see_for_first_time(search, centre.link);
    add_neighbours(search, &centre);
}

// Makes sure that found[place] exists and lies within `limit`, a squared distance.
static inline bool find(Search *search, int place, double limit) {
    if (place < search->found_count)
        return search->reach[place] <= limit;
    if (search->waiting_count == 0 || search->waiting[0].distance_squared > limit)
        return false;
    Entry entry = search->found[search->found_count++] = take_nearest(search);
    bool farthest = place == 0 || entry.distance_squared > search->reach[place - 1];
    search->reach[place] = farthest ? entry.distance_squared : search->reach[place - 1];
    add_neighbours(search, &search->seen[entry.candidate]);
    return true;
}

static double volume_ratio(const Search *search, local_index cell) {
    const CellShape *shapes = search->geometry->shapes;
    return shapes[cell].volume / shapes[search->viewpoint.cell].volume;
}

// `walls` are the inward unit normals of a cone's sides.
static void collect(Search *search, int wall_count, const Vector3 *walls, int size,
                    Stencil *stencil) {
    stencil->count = 0;
    bool by_volume = wall_count == 0 && search->distance != DISTANCE_IN_LAYERS;
    double filled = 0;
    double limit = HUGE_VAL;
    int most = wall_count > 0 && FOUND_PER_MEMBER * size > MAX_STENCIL ? FOUND_PER_MEMBER * size
                                                                       : MAX_STENCIL;
    for (int place = 0; place < most && stencil->count < MAX_STENCIL && find(search, place, limit);
         place++) {
        Entry entry = search->found[place];
        const Candidate *candidate = &search->seen[entry.candidate];
        double outside = 0;
        for (int wall = 0; wall < wall_count; wall++) {
            double depth = vector_dot(walls[wall], candidate->offset);
            outside = depth < outside ? depth : outside;
        }
        if (outside * outside > CONE_MARGIN * CONE_MARGIN * entry.distance_squared)
            continue;
        Member member = {candidate->link, entry.distance_squared,
                         by_volume ? volume_ratio(search, candidate->link.cell) : 1};
        stencil->members[stencil->count++] = member;
        filled += fmax(LEAST_SHARE, member.bulk < FULL_BULK ? member.bulk / FULL_BULK : 1);
        if (filled >= size && limit == HUGE_VAL)
            limit = search->reach[place] * TIE;
    }
}

void search_nearest(Search *search, int size, Stencil *stencil) {
    collect(search, 0, nullptr, size, stencil);
}

void search_sector(Search *search, int side_index, int size, Stencil *stencil) {
    const MeshCell *cell = mesh_cell(&search->domain->mesh, search->viewpoint.cell);
    const MeshSide *side = cell_sides(cell) + side_index;
    int count = side->vertex_count;
    Vector3 rays[4];
    Vector3 walls[4];
    for (int vertex = 0; vertex < count; vertex++)
        rays[vertex] = in_search_coordinates(
            search, vector_subtract(side_position(cell, side, vertex),
                                    search->geometry->centroids[search->viewpoint.cell]));
    for (int vertex = 0; vertex < count; vertex++) {
        Vector3 normal = count == 2 ? vector_cross((Vector3){{0, 0, vertex ? -1 : 1}}, rays[vertex])
                                    : vector_cross(rays[vertex], rays[(vertex + 1) % count]);
        walls[vertex] = vector_scale(1 / vector_length(normal), normal);
    }
    collect(search, count, walls, size, stencil);
    if (stencil->count < size)
        stencil->count = 0;
}

bool search_met_boundary(const Search *search) {
    return search->met_boundary;
}

bool search_was_cut_short(Search *search) {
    bool cut_short = search->cut_short;
    search->cut_short = false;
    return cut_short;
}
