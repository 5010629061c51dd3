# OpenMP target offload, with clang. gcc's offload lets the assembler fuse multiplies and adds, so
# it cannot promise equal bits.

# CUDA 13 writes a new ELF format. An older LLVM links it without complaint, and its run-time library
# then finds no device (LLVM issue 159088).
function(lockstep_check_ptxas usable ptxas)
  execute_process(COMMAND ${ptxas} --version OUTPUT_VARIABLE version)
  if(version MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER 12
     AND CMAKE_C_COMPILER_VERSION VERSION_LESS 21.1.2)
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(default_devices "")
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  file(GLOB cuda_folders /usr/local/cuda*)
  find_program(PTXAS ptxas HINTS ENV CUDA_HOME ENV CUDA_PATH ${cuda_folders} PATH_SUFFIXES bin
               VALIDATOR lockstep_check_ptxas)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-resource-dir OUTPUT_VARIABLE resource_dir
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(OMPTARGET_LIBRARY omptarget HINTS ${resource_dir}/../..
               PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
  if(OMPTARGET_LIBRARY)
    set(default_devices emulated sm_90 gfx90a)
  else()
    message(STATUS "This clang has no libomptarget: only the CPU variants can be built")
  endif()
endif()
set(LOCKSTEP_DEVICES "${default_devices}" CACHE STRING
    "Devices to build the GPU variant for: emulated, sm_NN or gfxNNN")
string(REGEX MATCHALL "[^;, ]+" LOCKSTEP_DEVICES "${LOCKSTEP_DEVICES}")

# A vendor's compiler finds its own run-time libraries, and chooses its own way to link.
set(LOCKSTEP_OFFLOAD_FLAGS "" CACHE STRING
    "In place of upstream clang's flags for a GPU; <device> stands for its architecture")

if(LOCKSTEP_DEVICES AND NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "LOCKSTEP_DEVICES needs clang; leave it empty with this compiler")
endif()
if(OMPTARGET_LIBRARY)
  cmake_path(GET OMPTARGET_LIBRARY PARENT_PATH offload_library_dir)
  set(LOCKSTEP_OFFLOAD_LINK_FLAGS -fopenmp -Qunused-arguments
      -L${offload_library_dir} -Wl,-rpath,${offload_library_dir})
elseif(LOCKSTEP_DEVICES AND (NOT LOCKSTEP_OFFLOAD_FLAGS OR emulated IN_LIST LOCKSTEP_DEVICES))
  message(FATAL_ERROR "LOCKSTEP_DEVICES needs clang's libomptarget; set OMPTARGET_LIBRARY to it, "
                      "or for a vendor's compiler set LOCKSTEP_OFFLOAD_FLAGS")
endif()

# Kernels are single flat loops whose threads share no local variables. They call no libm, so they
# need neither ROCm nor CUDA's libdevice.
function(lockstep_gpu_flags device compile link)
  set(${compile} --offload-arch=${device} -foffload-lto -fopenmp-cuda-mode -nogpulib -nogpuinc
      -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism PARENT_SCOPE)
  set(${link} ${LOCKSTEP_OFFLOAD_LINK_FLAGS} -lomptarget.devicertl PARENT_SCOPE)
endfunction()

# Sets `compile` to the flags for compiling and linking, and `link` to those for linking alone.
function(lockstep_offload_flags device compile link)
  if(device STREQUAL emulated)
    # A device that lives on the host but has memory of its own.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine OUTPUT_VARIABLE triple
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(flags -fopenmp-targets=${triple})
    set(link_flags ${LOCKSTEP_OFFLOAD_LINK_FLAGS})
  elseif(NOT device MATCHES "^(sm_|gfx)")
    message(FATAL_ERROR "LOCKSTEP_DEVICES: '${device}' is not emulated, sm_NN or gfxNNN")
  elseif(LOCKSTEP_OFFLOAD_FLAGS)
    string(REPLACE "<device>" ${device} flags "${LOCKSTEP_OFFLOAD_FLAGS}")
    separate_arguments(flags UNIX_COMMAND "${flags}")
    set(link_flags "")
  else()
    lockstep_gpu_flags(${device} flags link_flags)
  endif()
  if(device MATCHES "^sm_" AND NOT PTXAS)
    message(STATUS "No usable ptxas (set CUDA_HOME; clang before 21.1.2 needs CUDA 12): the kernels "
                   "are compiled for ${device}, but no solver is linked for it")
  elseif(device MATCHES "^sm_" AND NOT LOCKSTEP_OFFLOAD_FLAGS)
    file(REAL_PATH ${PTXAS} ptxas)
    cmake_path(GET ptxas PARENT_PATH cuda_bin)
    cmake_path(GET cuda_bin PARENT_PATH cuda)
    list(APPEND link_flags --cuda-path=${cuda} -Wno-unknown-cuda-version)
  endif()
  set(${compile} ${flags} PARENT_SCOPE)
  set(${link} ${link_flags} PARENT_SCOPE)
endfunction()
