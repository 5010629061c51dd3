// Writes made-up records, to time `lockstep report` on and to look at its page.
#include <stdio.h>
#include <stdlib.h>

#include "verify/tests/reports/sweep_records.h"

int main(int count, char **words) {
    int numbers[5] = {};
    bool valid = count == 7;
    for (int at = 0; valid && at < 5; at++) {
        numbers[at] = (int)strtol(words[at + 2], nullptr, 10);
        valid = numbers[at] > 0;
    }
    if (!valid || numbers[1] > 5 || numbers[2] > 11) {
        fputs("usage: make_sweep DIR PROBLEMS VARIANTS(1-5) SIZES(1-11) REPEATS RANKS_PER_NODE\n",
              stderr);
        return 2;
    }
    write_sweep(words[1],
                (SweepShape){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], false});
    return 0;
}
