// Nothing that a file or a user names is drawn, only numbers and addresses, so nothing needs
// escaping.
#include "bench/placement/show.h"
#include "solver/base/memory.h"
#include "solver/system/cpus.h"

enum { ROW_CORES = 16, IDLE = -1, WITHHELD = -2 };

// Cores that share an L3 cache and a NUMA node, or the next ROW_CORES of them.
typedef struct {
    int numa;
    hwloc_obj_t cache; // null without an L3
    int count;
    int cpu[ROW_CORES];  // the first OS index of each core
    int rank[ROW_CORES]; // or IDLE or WITHHELD
} Row;

typedef struct {
    Row *rows;
    size_t count, capacity;
    int widest; // in cores
} Picture;

static int rank_on(const Node *node, const Placement *placement, hwloc_obj_t core) {
    for (int rank = 0; rank < placement->count; rank++)
        if (hwloc_bitmap_intersects(core->cpuset, placement->ranks[rank].cpus))
            return rank;
    return hwloc_bitmap_intersects(core->cpuset, node->usable) ? IDLE : WITHHELD;
}

static Picture picture_of(const Node *node, const Placement *placement) {
    Picture picture = {};
    Row *row = nullptr;
    int depth = hwloc_get_type_or_below_depth(node->topology, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(node->topology, depth, 0); core;
         core = core->next_cousin) {
        hwloc_bitmap_t nodes = cpus_numa_nodes(node->topology, core->cpuset);
        Row next = {hwloc_bitmap_first(nodes),
                    hwloc_get_ancestor_obj_by_type(node->topology, HWLOC_OBJ_L3CACHE, core),
                    .count = 0};
        hwloc_bitmap_free(nodes);
        if (!row || row->numa != next.numa || row->cache != next.cache || row->count == ROW_CORES) {
            RESERVE(picture.rows, picture.capacity, picture.count + 1);
            row = &picture.rows[picture.count++];
            *row = next;
        }
        row->cpu[row->count] = hwloc_bitmap_first(core->cpuset);
        row->rank[row->count++] = rank_on(node, placement, core);
        picture.widest = row->count > picture.widest ? row->count : picture.widest;
    }
    return picture;
}

// "NUMA 3" on the first row of a NUMA node, and "L3 6" on the first of a cache.
static char *heading_of(const Picture *picture, size_t at) {
    const Row *row = &picture->rows[at];
    char numa[24] = "";
    char cache[24] = "";
    if (at == 0 || row[-1].numa != row->numa)
        snprintf(numa, sizeof numa, "NUMA %d", row->numa);
    if (row->cache && (numa[0] || row[-1].cache != row->cache))
        snprintf(cache, sizeof cache, "L3 %u", row->cache->logical_index);
    return format_text("%-8s %-6s", numa, cache);
}

// The GPUs of the ranks in the row.
static char *gpus_of(const Row *row, const Placement *placement) {
    Words notes = {};
    for (int at = 0; at < row->count; at++) {
        const RankPlace *rank = row->rank[at] >= 0 ? &placement->ranks[row->rank[at]] : nullptr;
        if (!rank || rank->gpu < 0)
            continue;
        char *note = format_text("GPU %d%s", rank->gpu, rank->is_far ? " (far)" : "");
        words_add_once(&notes, note);
        free(note);
    }
    char *text = words_join(&notes, ", ");
    words_free(&notes);
    return text;
}

void placement_print_picture(FILE *stream, const Node *node, const Placement *placement) {
    Picture picture = picture_of(node, placement);
    int width = snprintf(nullptr, 0, " %d", placement->count - 1);
    fputs("Each core, with its rank (. idle, x withheld or not allowed):\n", stream);
    for (size_t at = 0; at < picture.count; at++) {
        const Row *row = &picture.rows[at];
        char *heading = heading_of(&picture, at);
        char *gpus = gpus_of(row, placement);
        fprintf(stream, "  %s CPU %3d [", heading, row->cpu[0]);
        for (int core = 0; core < row->count; core++)
            if (row->rank[core] >= 0)
                fprintf(stream, "%*d", width, row->rank[core]);
            else
                fprintf(stream, "%*s", width, row->rank[core] == IDLE ? "." : "x");
        fprintf(stream, " ]%*s%s\n", gpus[0] ? 2 + width * (picture.widest - row->count) : 0, "",
                gpus);
        free(heading);
        free(gpus);
    }
    free(picture.rows);
}

enum { CELL = 44, HEADING = 150, NOTES = 260, TOP = 36 }; // pixels

static void draw_core(FILE *stream, int x, int y, int cpu, int rank) {
    char fill[32] = "white";
    char label[16] = "";
    if (rank >= 0) { // steps of the golden angle keep neighbours apart
        snprintf(fill, sizeof fill, "hsl(%d,65%%,78%%)", (210 + rank * 137) % 360);
        snprintf(label, sizeof label, "%d", rank);
    } else if (rank == WITHHELD) {
        snprintf(fill, sizeof fill, "#ddd");
        snprintf(label, sizeof label, "x");
    }
    fprintf(stream,
            "<g transform='translate(%d %d)' text-anchor='middle'>"
            "<rect width='40' height='40' rx='4' fill='%s' stroke='#888'/>"
            "<text x='20' y='19' font-weight='bold'>%s</text>"
            "<text x='20' y='34' font-size='10'>%d</text></g>\n",
            x, y, fill, label, cpu);
}

void placement_print_svg(FILE *stream, const Node *node, const Placement *placement) {
    Picture picture = picture_of(node, placement);
    int notes_x = HEADING + CELL * picture.widest + 8;
    int width = notes_x + NOTES > 640 ? notes_x + NOTES : 640;
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='monospace' font-size='14'>\n<rect width='100%%' height='100%%' "
            "fill='white'/>\n<text x='8' y='20'>Each core: its rank above its CPU index. x is "
            "withheld or not allowed.</text>\n",
            width, TOP + CELL * (int)picture.count + 8);
    for (size_t at = 0; at < picture.count; at++) {
        const Row *row = &picture.rows[at];
        int y = TOP + CELL * (int)at;
        char *heading = heading_of(&picture, at);
        char *gpus = gpus_of(row, placement);
        if (heading[0] != ' ')
            fprintf(stream, "<path d='M8 %dH%d' stroke='#444'/>\n", y - 2, width - 8);
        fprintf(stream, "<text x='8' y='%d' xml:space='preserve'>%s</text>\n", y + 25, heading);
        for (int core = 0; core < row->count; core++)
            draw_core(stream, HEADING + CELL * core, y, row->cpu[core], row->rank[core]);
        fprintf(stream, "<text x='%d' y='%d'>%s</text>\n", notes_x, y + 25, gpus);
        free(heading);
        free(gpus);
    }
    fputs("</svg>\n", stream);
    free(picture.rows);
}
