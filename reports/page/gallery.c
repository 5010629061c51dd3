#include "reports/page/gallery.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/process.h"

#define ALL_SCRIPT "all.gp"
#define LOG "gnuplot.log"

void gallery_open(Gallery *gallery, const char *templates, const char *parent, const char *name) {
    *gallery = (Gallery){
        .templates = templates, .parent = parent, .folder = format_text("%s/%s", parent, name)};
    remove_owned_files(parent, name, &gallery->error);
}

void gallery_add(Gallery *gallery, const char *name, const Chart *chart) {
    words_add(&gallery->names, name);
    const char *relative_path = gallery->folder + strlen(gallery->parent) + 1;
    if (gallery->error.status == STATUS_PASSED &&
        create_owned_directory(gallery->parent, relative_path, &gallery->error))
        chart_store(chart, gallery->templates, gallery->folder, name, &gallery->error);
}

// Creates the files that gnuplot is to write, so that it overwrites no others. Returns their paths.
static Words create_figure_files(Gallery *gallery, const char *extension) {
    Words paths = {};
    for (size_t index = 0; gallery->error.status == STATUS_PASSED && index < gallery->names.count;
         index++) {
        char *path =
            format_text("%s/%s.%s", gallery->folder, gallery->names.items[index], extension);
        if (create_owned_file(path, "", &gallery->error))
            words_add(&paths, path);
        free(path);
    }
    return paths;
}

// Records what gnuplot has written, and removes the files that it has left empty.
static void seal_figure_files(Words *paths) {
    for (size_t index = 0; index < paths->count; index++) {
        struct stat status;
        if (stat(paths->items[index], &status) == 0 && status.st_size == 0)
            remove_owned_files(paths->items[index], "", &(Error){});
        else
            manifest_add_entry(paths->items[index], ENTRY_FILE, paths->items[index], &(Error){});
    }
    words_free(paths);
}

static bool run_gnuplot(Gallery *gallery, const char *ending, const char *log) {
    Process gnuplot = {.folder = gallery->folder, .errors_path = log};
    words_add(&gnuplot.arguments, "gnuplot");
    words_add(&gnuplot.arguments, "--default-settings");
    words_add(&gnuplot.arguments, "-e");
    words_take(&gnuplot.arguments, format_text("ending = '%s'", ending));
    words_add(&gnuplot.arguments, ALL_SCRIPT);
    Words figure_paths = create_figure_files(gallery, ending);
    int code = gallery->error.status == STATUS_PASSED ? process_run(&gnuplot).code : -1;
    seal_figure_files(&figure_paths);
    if (code == STATUS_NOT_RUN)
        error_set(&gallery->error, STATUS_NOT_RUN,
                  "gnuplot was not found; install it and run `lockstep report` on this folder");
    else if (code != 0)
        error_set(&gallery->error, STATUS_RUN_FAILED,
                  "gnuplot did not draw every %s file; see " LOG " beside the scripts", ending);
    process_free(&gnuplot);
    return code == 0;
}

void gallery_draw(Gallery *gallery) {
    NewFile file;
    if (gallery->names.count == 0 || gallery->error.status != STATUS_PASSED ||
        !new_file_start(gallery->folder, ALL_SCRIPT, &file, &gallery->error))
        return;
    fputs("# Draws every figure as PDF; as SVG with: gnuplot -e \"ending = 'svg'\" " ALL_SCRIPT
          "\n",
          file.stream);
    for (size_t at = 0; at < gallery->names.count; at++)
        fprintf(file.stream, "load '%s.gp'\n", gallery->names.items[at]);
    // SVG comes first, since a gnuplot built without cairo has no PDF.
    char *log_path = format_text("%s/" LOG, gallery->folder);
    if (new_file_finish(&file, &gallery->error) &&
        create_owned_file(log_path, "", &gallery->error)) {
        if (run_gnuplot(gallery, "svg", log_path))
            run_gnuplot(gallery, "pdf", log_path);
        seal_owned_file(log_path);
    }
    free(log_path);
}

char *gallery_read(const Gallery *gallery, const char *name, const char *ending) {
    char *file = format_text("%s.%s", name, ending);
    char *text = file_read(gallery->folder, file);
    free(file);
    return text;
}

void gallery_free(Gallery *gallery) {
    words_free(&gallery->names);
    free(gallery->folder);
}
