// `lockstep mesh`. Meshes are read with MPI, so the work is another executable's.
#include <signal.h>
#include <string.h>

#include "bench/commands/command.h"
#include "bench/support/mesh_tools.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

// The tool prints its own messages.
static Status run_tool(Process process, Error *error) {
    ProcessEnd end = process_run(&process);
    if (end.interruption)
        raise(end.interruption);
    if (end.signal)
        error_set(error, STATUS_RUN_FAILED, "%s was ended by a signal: %s",
                  process.arguments.items[0], strsignal(end.signal));
    process_free(&process);
    return end.signal ? error->status : (Status)end.code;
}

// `in` is null for a generated mesh.
static Process converter(const Options *options, const char *in, const char *out) {
    Process process = mesh_tool("mesh-convert", out, options->force ? "replace" : "keep");
    for (size_t at = 0; at < options->overrides.count; at++) {
        const IniEntry *entry = &options->overrides.entries[at];
        words_take(&process.arguments,
                   format_text("%s.%s=%s", entry->section, entry->key, entry->value));
    }
    if (in)
        words_take(&process.arguments, format_text("mesh.file=%s", in));
    return process;
}

static Status run(Options *options, Error *error) {
    const char *const *operands = options->operands;
    int count = options->operand_count;
    if (count == 2 && !strcmp(operands[0], "info") && !options->overrides.count)
        return run_tool(mesh_tool("mesh-info", operands[1], options->json ? "--json" : nullptr),
                        error);
    if (count == 2 && !strcmp(operands[0], "make") && !options->json)
        return run_tool(converter(options, nullptr, operands[1]), error);
    if (count == 3 && !strcmp(operands[0], "convert") && !options->json)
        return run_tool(converter(options, operands[1], operands[2]), error);
    error_set(error, STATUS_BAD_INPUT,
              "expected `lockstep mesh info FILE [--json]`, `mesh convert IN OUT` or "
              "`mesh make OUT`. See `lockstep mesh --help`");
    return error->status;
}

const Command MESH_COMMAND = {
    .name = "mesh",
    .operands = "info FILE | convert IN OUT | make OUT",
    .least_operands = 2,
    .most_operands = COUNT_OF(((Options *)nullptr)->operands),
    .options = " json set force ",
    .summary = "Describes a mesh, converts it, or writes the generated box.",
    .details = "It reads Gmsh, Fluent, SU2, UGRID, CGNS and UCNS3D meshes. OUT ends in .h5, for a\n"
               "file that ranks read in parallel, or in .msh, for Fluent's text format.\n"
               "--json goes with info; --set takes the keys of [mesh].\n\n"
               "Examples:\n"
               "  lockstep mesh info box.msh.gz --json\n"
               "  lockstep mesh convert wing.cgns wing.h5 --set mesh.scale=0.001\n"
               "  lockstep mesh make box.msh --set mesh.shape=tet --set mesh.cells=1e5\n",
    .run = run,
};
