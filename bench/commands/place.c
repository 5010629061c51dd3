// `lockstep place`.
#include <stdlib.h>
#include <string.h>

#include "bench/commands/command.h"
#include "bench/machine/machine.h"
#include "bench/placement/show.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/system/files.h"

// Fills machine->spec, and the rest of `machine` if a profile is given.
static bool read_spec(const Options *options, Machine *machine, Error *error) {
    if (options->machine && options->topology)
        return fail(error, STATUS_BAD_INPUT,
                    "give --machine or --topology, not both; to withhold cores of a saved "
                    "topology, add --set node.withheld=LIST");
    bool valid = true;
    if (options->machine)
        valid = machine_read(options->machine, machine, error);
    else
        keys_store_defaults(NODE_KEYS, &machine->spec);
    if (options->topology)
        machine->spec.topology = format_text("%s", options->topology);
    for (size_t at = 0; valid && at < options->overrides.count; at++)
        valid = keys_store(NODE_KEYS, &options->overrides.entries[at], &machine->spec, error);
    return valid;
}

static PlacementRequest request_of(const Options *options, const Node *node) {
    const Setup *setup = &options->setup;
    PlacementRequest request = {.wants_gpus = node->gpu_count > 0};
    if (options_give(options, "variants"))
        request.wants_gpus = strstr(variant_name(setup->variant), "-gpu");
    if (options_give(options, "threads"))
        request.threads = setup->threads;
    if (options_give(options, "ranks") && setup->ranks != ALL_CORES)
        request.ranks = setup->ranks;
    else if (options_give(options, "ranks") && !request.wants_gpus)
        request.ranks = node->core_count / (request.threads > 0 ? request.threads : 1);
    return request;
}

static bool write_picture(const char *folder, const Node *node, const Placement *placement,
                          Error *error) {
    NewFile file;
    if (!prepare_report_directory(folder, OUTPUT_OF_PLACEMENT, false, error) ||
        !new_file_start(folder, "placement.svg", &file, error))
        return false;
    placement_print_svg(file.stream, node, placement);
    return new_file_finish(&file, error);
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static void print_plan(const Node *node, const Placement *placement) {
    printf("%d rank%s of %d thread%s, on a node with %d usable core%s and %d GPU%s\n\n",
           placement->count, plural(placement->count), placement->threads,
           plural(placement->threads), node->core_count, plural(node->core_count), node->gpu_count,
           plural(node->gpu_count));
    placement_print_table(stdout, node, placement);
    putchar('\n');
    placement_print_picture(stdout, node, placement);
    char *masks = placement_masks(placement);
    printf("\nFor srun: --cpu-bind=mask_cpu:%s\n", masks);
    free(masks);
}

static void plan_and_show(const Options *options, const Node *node, Error *error) {
    Placement placement;
    if (placement_plan(node, request_of(options, node), &placement, error) &&
        (!options->out || write_picture(options->out, node, &placement, error))) {
        if (options->json)
            placement_print_json(stdout, &placement);
        else
            print_plan(node, &placement);
        if (options->out && !options->json)
            printf("Picture: %s/placement.svg\n", options->out);
        fflush(stdout);
        for (size_t at = 0; at < placement.warnings.count; at++)
            fprintf(stderr, "Warning: %s\n", placement.warnings.items[at]);
    }
    placement_free(&placement);
}

static Status run(Options *options, Error *error) {
    Machine machine = {};
    Node node = {};
    if (read_spec(options, &machine, error) && node_load(&machine.spec, &node, error)) {
        if (node.is_live && machine.launcher.scheduler != SCHEDULER_NONE)
            fputs(
                "Warning: the profile has no node.topology or node.synthetic, so this is the plan "
                "for this machine, which may not be a compute node\n",
                stderr);
        plan_and_show(options, &node, error);
    }
    node_free(&node);
    machine_free(&machine);
    return error->status;
}

const Command PLACE_COMMAND = {
    .name = "place",
    .operands = "",
    .options = " machine topology ranks threads variant set json out ",
    .summary = "Shows which cores and which GPU each rank of a node gets.",
    .details_list_options = true,
    .details =
        "  --machine M            the node of a profile: a file or a shipped name\n"
        "  --topology FILE.xml    a node, as `lstopo FILE.xml` saves it (default: this machine)\n"
        "  --ranks N              on the node (default: one for each GPU, L3 or NUMA domain)\n"
        "  --threads N            of each rank (default: as many as all ranks can have)\n"
        "  --variant V            whose plan to show (default: a GPU variant's if there are GPUs)\n"
        "  --set node.KEY=VALUE   withheld, gpu_cores, gpu_pci or synthetic; may be repeated\n"
        "  --json                 print a list with each rank's gpu_pci and cpus\n"
        "  --out DIR              also draw DIR/placement.svg\n\n"
        "Examples:\n"
        "  lockstep place --machine lumi-g\n"
        "  lockstep place --machine lumi-g --variant flat-cpu --ranks 4 --out plan\n"
        "  lockstep place --topology node.xml --set node.withheld=0,64 --json\n",
    .run = run,
};
