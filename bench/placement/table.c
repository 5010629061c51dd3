#include "bench/placement/show.h"
#include "solver/base/memory.h"
#include "solver/system/cpus.h"

enum { COLUMNS = 7 };

static const char *model_of(const Node *node, int index) {
    for (int at = 0; at < node->gpu_count; at++)
        if (node->gpus[at].index == index)
            return node->gpus[at].model;
    return "";
}

static void add_row(Words *cells, const Node *node, const RankPlace *rank, int number) {
    words_take(cells, format_text("%d", number));
    words_take(cells, rank->gpu < 0 ? format_text("-") : format_text("%d", rank->gpu));
    words_add(cells, rank->gpu_pci.text[0] ? rank->gpu_pci.text : "-");
    words_take(cells, cpus_text(rank->numa));
    words_take(cells, cpus_text(rank->cpus));
    words_take(cells, placement_mask(rank));
    words_add(cells, model_of(node, rank->gpu));
}

void placement_print_table(FILE *stream, const Node *node, const Placement *placement) {
    static const char *const HEADINGS[COLUMNS] = {"Rank", "GPU", "PCI address", "NUMA", "CPUs",
                                                  "Mask", ""};
    Words cells = {};
    for (int column = 0; column < COLUMNS; column++)
        words_add(&cells, HEADINGS[column]);
    for (int rank = 0; rank < placement->count; rank++)
        add_row(&cells, node, &placement->ranks[rank], rank);
    size_t widths[COLUMNS] = {};
    for (size_t at = 0; at < cells.count; at++)
        if (strlen(cells.items[at]) > widths[at % COLUMNS])
            widths[at % COLUMNS] = strlen(cells.items[at]);
    for (size_t row = 0; row < cells.count; row += COLUMNS) {
        int last = cells.items[row + COLUMNS - 1][0] ? COLUMNS - 1 : COLUMNS - 2;
        for (int column = 0; column < last; column++)
            fprintf(stream, "%-*s  ", (int)widths[column], cells.items[row + (size_t)column]);
        fprintf(stream, "%s\n", cells.items[row + (size_t)last]);
    }
    words_free(&cells);
}

void placement_print_json(FILE *stream, const Placement *placement) {
    for (int at = 0; at < placement->count; at++) {
        const RankPlace *rank = &placement->ranks[at];
        char *mask = placement_mask(rank);
        json_t *row = json_pack("{si ss? so so so? ss}", "rank", at, "gpu_pci",
                                rank->gpu_pci.text[0] ? rank->gpu_pci.text : nullptr, "cpus",
                                cpus_json(rank->cpus), "numa", cpus_json(rank->numa), "gpu",
                                rank->gpu < 0 ? nullptr : json_integer(rank->gpu), "mask", mask);
        fputs(at == 0 ? "[\n  " : ",\n  ", stream);
        json_dumpf(row, stream, 0);
        json_decref(row);
        free(mask);
    }
    fputs("\n]\n", stream);
}
