// The first line at which two runs' hashes or histories differ.
#pragma once

#include <stdint.h>

enum { NAME_SIZE = 64 };

typedef struct {
    int64_t shared; // lines that both have, up to and with the first that differs
    bool found;
    int64_t label;          // of the last of those: a step, or a row of kernel hashes
    char column[NAME_SIZE]; // the first that differs there; a hash comes before the others
    double values[2];       // in it, if they are numbers
    // The first run's line.
    double time;
    int attempt, stage, pass;
    char kernel[NAME_SIZE];
    bool other_kernel; // the second run's line is about another
} Parting;

Parting steps_part(const char *first_folder, const char *second_folder);
Parting kernels_part(const char *first_folder, const char *second_folder);
Parting histories_part(const char *first_folder, const char *second_folder);
