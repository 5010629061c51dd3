// For tests that use Lockstep as its users do: in a scratch folder, through files and commands.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "verify/records.h"

#undef fail // cmocka has a macro of the same name
#include <cmocka.h>

extern const char LOCKSTEP[]; // the executable
#define SHIPPED BUILD_FOLDER "/share/lockstep"

// Runs the test in a new folder whose name has a space, and removes it afterwards.
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

// Runs a program and fails the test unless it exits with `code`. What it printed is then in the
// files "stdout" and "stderr".
void expect_exit(int code, const char *const *arguments);
#define RUN(code, ...) expect_exit(code, (const char *const[]){__VA_ARGS__, nullptr})

[[gnu::format(printf, 2, 3)]] void write_file(const char *path, const char *format, ...);

// Replaces the first `old` in the file; it must be there.
void edit_file(const char *path, const char *old, const char *replacement);

size_t count_in_file(const char *path, const char *text);
void expect_in_file(const char *path, const char *text);
void expect_not_in_file(const char *path, const char *text);

// Standard error holds one line, a message from Lockstep, and that has `text` in it.
void expect_message(const char *text);

// A number of the run.json in `folder`.
double run_number(const char *folder, const char *key);

// Meshes the shipped periodic box with Gmsh, in format 2.2.
void make_gmsh_box(const char *path, const char *edges);

#if SANITIZED // ten times as slow, and there to find bad accesses, which a small problem shows too
#define INVARIANCE_SIZE "mesh.cells = 300\ntime.steps = 2\n"
#else
#define INVARIANCE_SIZE "mesh.cells = 1500\ntime.steps = 10\n"
#endif

// The jittered meshes and orders on which every way of running must agree.
#define INVARIANCE_MATRIX                                                                          \
    "case = tgv\nmesh.jitter = 0.15\nmesh.shape = hybrid, tet\nscheme.order = 3, 4, 5\n"           \
    "ranks = 1, 2, 3, 7\nthreads = 1, 2\nsample = pairwise\n" INVARIANCE_SIZE

// A problem that takes no time to speak of.
#define TINY_PROBLEM "case = tgv\nmesh.divisions = 5 5 5\nscheme.order = 3\ntime.steps = 3\n"
