#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/process.h"

const char LOCKSTEP[] = BUILD_FOLDER "/bin/lockstep";

int enter_scratch(void **state) {
    char *folder = format_text(BUILD_FOLDER "/scratch XXXXXX");
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int leave_scratch(void **state) {
    Error error = {};
    bool removed = chdir(BUILD_FOLDER) == 0 && file_remove("", *state, &error);
    free(*state);
    return removed ? 0 : -1;
}

static void show_file(const char *path) {
    char *text = file_read(".", path);
    fprintf(stderr, "--- %s\n%.20000s\n", path, text ? text : "(missing)");
    free(text);
}

void expect_exit(int code, const char *const *arguments) {
    Process process = {.output_path = "stdout", .errors_path = "stderr"};
    for (; *arguments; arguments++)
        words_add(&process.arguments, *arguments);
    remove("stdout");
    remove("stderr");
    int found = process_run(&process).code;
    process_free(&process);
    if (found != code) {
        show_file("stdout");
        show_file("stderr");
    }
    assert_int_equal(found, code);
}

void write_file(const char *path, const char *format, ...) {
    FILE *stream = fopen(path, "we");
    if (!stream) {
        fail_msg("cannot write %s", path);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(stream), 0);
}

void edit_file(const char *path, const char *old, const char *replacement) {
    char *text = file_read(".", path);
    const char *found = text ? strstr(text, old) : nullptr;
    if (found)
        write_file(path, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
    else
        fail_msg("%s lacks '%s'", path, old);
    free(text);
}

size_t count_in_file(const char *path, const char *text) {
    char *content = file_read(".", path);
    assert_non_null(content);
    size_t count = 0;
    for (const char *at = content; at && (at = strstr(at, text)); at++)
        count++;
    free(content);
    return count;
}

static void expect_presence(const char *path, const char *text, bool present) {
    if ((count_in_file(path, text) > 0) == present)
        return;
    show_file(path);
    fail_msg("%s %s '%s'", path, present ? "lacks" : "holds", text);
}

void expect_in_file(const char *path, const char *text) {
    expect_presence(path, text, true);
}

void expect_not_in_file(const char *path, const char *text) {
    expect_presence(path, text, false);
}

void expect_message(const char *text) {
    expect_in_file("stderr", text);
    assert_int_equal(count_in_file("stderr", "lockstep: "), 1);
    assert_int_equal(count_in_file("stderr", "\n"), 1);
}

void make_gmsh_box(const char *path, const char *edges) {
    const char *geometry = SHIPPED "/cases/periodic-box.geo";
    RUN(0, "gmsh", "-3", geometry, "-setnumber", "edges", edges, "-format", "msh22", "-o", path);
}

double run_number(const char *folder, const char *key) {
    json_t *run = record_read(folder, &RUN_RECORD, &(Error){});
    double number = record_number(run, key);
    json_decref(run);
    return number;
}
