#include "verify/tests/ucns3d/support.h"

#include <math.h>

#include "solver/base/index.h"
#include "verify/system/files.h"

static const char *const LINES[] = {
    [5] = "3 0 0",
    [8] = "1 4",
    [11] = "0 0 0",
    [18] = "2.0 0.5 0.0 0.0 -1",
    [21] = "0.0 1.0 1.0 0.0",
    [24] = "1.25 0.75 500 3.0",
    [30] = "3 1 3 1 1",
    [33] = "1 5 1 8.0",
    [36] = "4 0.9 1.9 30 0.000001",
    [39] = "1 1 4.0",
    [42] = "0 0",
    [48] = "7.5 2 3600",
    [51] = "1 60 600 600 0",
    [54] = "0",
    [57] = "0 10 0",
    [60] = "0 0 0 0",
    [66] = "0",
    [68] = "0.5 0.5 0.5",
};

void write_folder(const char *line_ending, const DatLine *changes) {
    NewFile file;
    Error error = {};
    if (!folder_make(FOLDER, &error) || !new_file_start(FOLDER, "UCNS3D.DAT", &file, &error)) {
        fail_msg("%s", error.message);
        return;
    }
    for (int line = 1; line < (int)COUNT_OF(LINES); line++) {
        const char *text = LINES[line];
        for (const DatLine *change = changes; change->number; change++)
            text = change->number == line ? change->text : text;
        if (text)
            fprintf(file.stream, "%s%s", text, line_ending);
        else
            fprintf(file.stream, "| heading %d |%s", line, line_ending);
    }
    assert_true(new_file_finish(&file, &error));
    write_file(FOLDER "/grid.msh", "%s", "");
}

void expect_near(double found, double expected, double relative_tolerance) {
    if (!(fabs(found - expected) <= relative_tolerance * fabs(expected)))
        fail_msg("found %.17g, expected %.17g", found, expected);
}
