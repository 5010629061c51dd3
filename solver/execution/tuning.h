// The parameters of the GPU kernels. None changes a bit. The CMake option LOCKSTEP_GPU_TUNING
// replaces any of them; docs/gpu.md has their effects. Some depend on the kernel's DEGREE.
#pragma once

// Threads that execute together: 32 on NVIDIA's GPUs, and 64 on AMD's gfx9 series.
#ifndef GPU_WAVE_SIZE
#define GPU_WAVE_SIZE 32
#endif

// `max_threads` of IN_PARALLEL_WITHIN for the fast reconstruction and flux. A compute unit of
// AMD's has twice the registers of NVIDIA's multiprocessor, and its teams are twice as large.
#ifndef GPU_FIT_THREADS
#define GPU_FIT_THREADS (GPU_WAVE_SIZE == 64 ? (DEGREE <= 3 ? 768 : 512) : DEGREE <= 3 ? 512 : 384)
#endif
#ifndef GPU_FLUX_THREADS
#define GPU_FLUX_THREADS 384
#endif

// Packets of an operator that a thread has requested and not yet used.
#ifndef GPU_PACKETS_IN_FLIGHT
#define GPU_PACKETS_IN_FLIGHT 10
#endif

// Whether the central polynomial waits in team-shared memory while the sectors are fitted. With
// 64-lane wavefronts a team's polynomials would exceed the 64 kB that it can have.
#ifndef GPU_STASH
#define GPU_STASH (GPU_WAVE_SIZE == 32)
#endif

// The rest act on NVIDIA's GPUs only.

// Whether operators are the first data to leave the first-level cache, which the averages share.
#ifndef GPU_EVICT_FIRST
#define GPU_EVICT_FIRST 1
#endif

// How many packets ahead of its loads a thread prefetches an operator; 0 for not at all.
#ifndef GPU_PREFETCH_PACKETS
#define GPU_PREFETCH_PACKETS 20
#endif

// Whether the threads of a face prefetch both its polynomials before they evaluate the first.
#ifndef GPU_PREFETCH_POLYNOMIALS
#define GPU_PREFETCH_POLYNOMIALS 1
#endif
