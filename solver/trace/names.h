// The files that tracing leaves in a run's folder: docs/mismatches.md.
#pragma once

#define STEP_HASHES_FILE "hashes.csv"
#define STEP_HASHES_FORMAT "# lockstep-step-hashes 1"
#define STEP_HASHES_COLUMNS "step,time,stable_step,hash,non_finite_cells"

#define KERNEL_HASHES_FILE "kernel-hashes.csv"
#define KERNEL_HASHES_FORMAT "# lockstep-kernel-hashes 1"
#define KERNEL_HASHES_COLUMNS "row,try,stage,pass,kernel,hash"

#define DUMPS_FOLDER "dumps"
#define KERNEL_DUMP DUMPS_FOLDER "/kernel.dump"
#define LAST_STATE_DUMP DUMPS_FOLDER "/state.dump"
#define STATE_DUMP_PATTERN DUMPS_FOLDER "/state-%08lld.dump"

#define DIFFERENCE_SERIES "difference"
#define DIFFERENCE_INDEX "difference.pvd"
