// The fuzzer's seeds and findings. Those named good-* must be read, and all others refused.
#include "verify/tests/harness/support.h"

#include <fcntl.h>
#include <glob.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/tests/fuzz/parsers.h"

static void check_input(const Parser *parser, const char *path) {
    static char bytes[1 << 16];
    int file = open(path, O_RDONLY);
    assert_true(file >= 0);
    size_t size = (size_t)read(file, bytes, sizeof bytes);
    assert_true(size < sizeof bytes);
    close(file);
    Error error = {};
    bool taken = parse_input(parser, bytes, size, &error);
    bool good = strncmp(strrchr(path, '/'), "/good-", strlen("/good-")) == 0;
    if (taken != good || error.status != (good ? STATUS_PASSED : STATUS_BAD_INPUT))
        fail_msg("%s: %s", path, taken ? "was read" : error.message);
}

static void seeds_are_read_and_findings_refused(void **) {
    for (const Parser *parser = PARSERS; parser->name; parser++) {
        char *pattern = format_text("%s/%s/*", CORPUS, parser->name);
        glob_t inputs;
        assert_int_equal(glob(pattern, 0, nullptr, &inputs), 0);
        for (size_t at = 0; at < inputs.gl_pathc; at++)
            check_input(parser, inputs.gl_pathv[at]);
        globfree(&inputs);
        free(pattern);
    }
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    const struct CMUnitTest tests[] = {SCRATCH_TEST(seeds_are_read_and_findings_refused)};
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    MPI_Finalize();
    return failed;
}
