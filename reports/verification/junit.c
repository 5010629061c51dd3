// A suite for each invariance, and a test case for each of its checks.
#include <stdlib.h>
#include <string.h>

#include "reports/page/escape.h"
#include "reports/verification/verification.h"
#include "solver/base/memory.h"
#include "verify/search/search.h"
#include "verify/system/files.h"

// XML 1.0 takes only valid UTF-8 without most control characters, even as references.
static void put(FILE *stream, const char *before, const char *text, const char *after) {
    json_t *valid = record_string(text);
    char *clean = format_text("%s", json_string_value(valid));
    for (char *at = clean; *at; at++) {
        if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
            *at = '?';
        else if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0)
            memset(at, '?', 3);
    }
    fputs(before, stream);
    write_html_text(stream, clean);
    fputs(after, stream);
    free(clean);
    json_decref(valid);
}

static void put_counts(FILE *stream, const Verification *verification, InvarianceSet invariances) {
    int counts[RESULT_DIFFERS + 1] = {};
    int tests = 0;
    for (size_t at = 0; at < verification->count; at++) {
        int cases = __builtin_popcount(verification->checks[at].invariances & invariances);
        counts[verification->checks[at].result] += cases;
        tests += cases;
    }
    fprintf(stream, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\">\n", tests,
            counts[RESULT_DIFFERS], counts[RESULT_FAILED],
            counts[RESULT_NOT_RUN] + counts[RESULT_NO_BASELINE]);
}

static void put_finding(FILE *stream, const json_t *finding) {
    char *text = nullptr;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    if (!memory)
        out_of_memory(BUFSIZ);
    mismatch_print(finding, memory);
    fclose(memory);
    put(stream, "", text, "");
    free(text);
}

static void put_outcome(FILE *stream, const Check *check) {
    const char *element = check->result == RESULT_DIFFERS  ? "failure"
                          : check->result == RESULT_FAILED ? "error"
                          : check->result == RESULT_PASSED ? "system-out"
                                                           : "skipped";
    fprintf(stream, "      <%s", element);
    if (check->result >= RESULT_FAILED)
        fprintf(stream, " type=\"%s\"", result_name(check->result));
    if (check->result != RESULT_PASSED) {
        fprintf(stream, " message=\"%s: ", result_name(check->result));
        put(stream, "", check->reason, "\"");
    }
    fputc('>', stream);
    if (check->finding)
        put_finding(stream, check->finding);
    else if (check->result == RESULT_PASSED)
        put(stream, "", check->reason, "");
    fprintf(stream, "</%s>\n", element);
}

static void put_case(FILE *stream, const char *suite, const Check *check) {
    char *name = check_describe(check);
    const json_t *run = check->found.launch ? check->found.launch->run : nullptr;
    put(stream, "    <testcase classname=\"", suite, "\"");
    put(stream, " name=\"", name, "\"");
    fprintf(stream, " time=\"%.3f\"%s>\n",
            record_number(run, "setup_seconds") +
                record_number(run, "steps") * record_number(run, "seconds_per_step"),
            check->reason ? "" : "/");
    if (check->reason) {
        put_outcome(stream, check);
        fputs("    </testcase>\n", stream);
    }
    free(name);
}

bool junit_write(const Verification *verification, Error *error) {
    const char *study = record_text(verification->results->study, "name");
    NewFile file;
    if (!new_file_start(verification->results->folder, JUNIT_FILE, &file, error))
        return false;
    put(file.stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"", study,
        "\"");
    put_counts(file.stream, verification, ALL_INVARIANCES);
    for (Invariance invariance = 0; invariance < INVARIANCE_COUNT; invariance++) {
        char *suite = format_text("%s.%s", study, invariance_name(invariance));
        put(file.stream, "  <testsuite name=\"", suite, "\"");
        put_counts(file.stream, verification, set_of(invariance));
        for (size_t at = 0; at < verification->count; at++)
            if (set_has(verification->checks[at].invariances, invariance))
                put_case(file.stream, suite, &verification->checks[at]);
        fputs("  </testsuite>\n", file.stream);
        free(suite);
    }
    fputs("</testsuites>\n", file.stream);
    return new_file_finish(&file, error);
}
