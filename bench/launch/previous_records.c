#include "bench/launch/previous_records.h"

#include <stdlib.h>

#include "bench/launch/task.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/system/files.h"

// Replaces each record with `destination_suffix` by that with `source_suffix`, or by none.
static bool rename_launch_records(const char *directory, const char *source_suffix,
                                  const char *destination_suffix, Error *error) {
    const char *const names[] = {LAUNCH_LOG, TASK_RECORD.file, LAUNCH_RECORD.file};
    bool is_renamed = true;
    for (size_t index = 0; is_renamed && index < COUNT_OF(names); index++) {
        char *source = format_text("%s/%s%s", directory, names[index], source_suffix);
        char *destination = format_text("%s/%s%s", directory, names[index], destination_suffix);
        is_renamed = remove_owned_files(destination, "", error) &&
                     move_owned_file(source, destination, error);
        free(destination);
        free(source);
    }
    return is_renamed;
}

bool archive_launch_records(const char *directory, Error *error) {
    // Records that are archived already belong to the results; the others, to a failed launch.
    if (has_recorded_output(directory, OUTPUT_RESULTS) &&
        !has_recorded_output(directory, OUTPUT_OF_PREVIOUS_LAUNCHER))
        return rename_launch_records(directory, "", PREVIOUS_SUFFIX, error);
    return clear_output_directory(
        &(OutputRequest){.directory = directory, .replaced_groups = OUTPUT_OF_LAUNCHER}, error);
}

void restore_launch_records(const char *directory) {
    if (has_recorded_output(directory, OUTPUT_OF_PREVIOUS_LAUNCHER))
        rename_launch_records(directory, PREVIOUS_SUFFIX, "", &(Error){});
}
