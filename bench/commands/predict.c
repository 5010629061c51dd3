// `lockstep predict`: times on nodes that were not measured.
#include "bench/prediction/predict.h"
#include "bench/commands/command.h"
#include "solver/filesystem/output_directory.h"
#include "verify/records.h"
#include "verify/system/files.h"

// The runs' verdicts are in the report; the exit code says only whether there is a prediction.
static Status run(Options *options, Error *error) {
    const char *folder = options->operands[0];
    OutputRequest output = {.directory = folder,
                            .force = options->force,
                            .written_groups =
                                OUTPUT_OF_PREDICTION |
                                (file_exists(folder, STUDY_RECORD.file) ? OUTPUT_OF_REPORT : 0)};
    Request request;
    if (request_read(options->nodes, &options->overrides, &request, error) &&
        check_output_directory(&output, error) &&
        predict(folder, options->machine, &request, error) &&
        file_exists(folder, STUDY_RECORD.file))
        REPORT_COMMAND.run(options, error);
    request_free(&request);
    return error->status;
}

const Command PREDICT_COMMAND = {
    .name = "predict",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .options = " machine nodes set force ",
    .summary = "Predicts time and efficiency on up to 1,024 nodes from measured runs.",
    .details_list_options = true,
    .details =
        "  --machine M              the target: a profile's file or name (default: as measured)\n"
        "  --nodes LIST             node counts, as in 1,3,8-64; a range doubles (default 1-1024)\n"
        "  --set SECTION.KEY=VALUE  a key of [mesh] or [boundaries], or one listed below\n"
        "  --force                  rename a modified report to NAME.modified, and rebuild it\n\n"
        "DIR is the output folder of `lockstep bench` or `run`. It gains prediction.json, and a\n"
        "study's report is rebuilt.\n\n"
        "Examples:\n"
        "  lockstep predict results\n"
        "  lockstep predict results --machine lumi-g --nodes 1-16 --set mesh.cells=2e7\n",
    .own_keys = &PREDICTION_KEYS,
    .run = run,
};
