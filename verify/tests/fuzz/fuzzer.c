// libFuzzer's entry, for the parser that the variable PARSER names. scripts/fuzz runs it.
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "verify/tests/fuzz/parsers.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const Parser *parser = PARSERS;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = getenv("PARSER");
    while (name && parser->name && strcmp(parser->name, name) != 0)
        parser++;
    return parser->name ? MPI_Init(count, arguments) : (abort(), 1);
}

// An input is either read, or refused as the user's fault and with a cause.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error = {};
    bool read = parse_input(parser, (const char *)bytes, size, &error);
    bool refused =
        (error.status == STATUS_BAD_INPUT || error.status == STATUS_NOT_RUN) && error.message[0];
    if (read ? error.status != STATUS_PASSED : !refused)
        abort();
    return 0;
}
