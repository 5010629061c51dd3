// For tests that run OpenFOAM's programs and tutorials.
#pragma once

#include "verify/tests/coupled/support.h"

enum { TEST_SKIPPED = 77 };

#define SHELL(command) RUN(0, "bash", "-e", "-c", command)

// OpenFOAM's programs refuse a path with a space in it, which SCRATCH_TEST has.
#define FOAM_TEST(test) cmocka_unit_test_setup_teardown(test, enter_plain_scratch, leave_scratch)
int enter_plain_scratch(void **state);

// Sets OpenFOAM's environment. Returns false if its tutorials are not installed.
bool prepare_openfoam(void);

// Copies a simpleFoam tutorial to the directory "case".
void copy_tutorial_files(const char *name);

// Meshes "case" with blockMesh, with the cell counts of its blocks divided by `divisor`.
void create_coarse_mesh(int divisor);
