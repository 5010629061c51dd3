// UCNS3D folders for tests.
#pragma once

#include "verify/tests/harness/support.h"

#define FOLDER "my case"
#define DAT (FOLDER "/UCNS3D.DAT")
#define DOUBLE_MACH_INFLOW "8 7.1447 -4.125 0 116.5" // line 18

typedef struct {
    int number;
    const char *text;
} DatLine;

// Writes FOLDER with an empty grid.msh and a UCNS3D.DAT for a viscous free stream at Mach 0.5.
// `changes` replace its lines, and end with line 0.
void write_folder(const char *line_ending, const DatLine *changes);
#define WRITE_FOLDER(...) write_folder("\n", (const DatLine[]){__VA_ARGS__, {0}})

void expect_near(double found, double expected, double relative_tolerance);
