# The compiler's offload libraries, and its flags for each device.

# A vendor's compiler finds its own run-time libraries, and chooses its own way to link.
set(LOCKSTEP_OFFLOAD_FLAGS "" CACHE STRING
    "In place of upstream clang's flags for a GPU; <device> stands for its architecture")

# CUDA 13 writes a new ELF format, and so does CUDA 12 for sm_100 and later. An older LLVM links it
# without complaint, and its run-time library then finds no device (LLVM issues 148703 and 159088).
set(LOCKSTEP_CLANG_FOR_CUDA_13 21.1.2)

if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-resource-dir OUTPUT_VARIABLE resource_dir
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(SET LOCKSTEP_LLVM_LIBRARY_DIR NORMALIZE "${resource_dir}/../..")
  find_library(OMPTARGET_LIBRARY omptarget HINTS ${LOCKSTEP_LLVM_LIBRARY_DIR}
               PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
endif()
if(OMPTARGET_LIBRARY)
  cmake_path(GET OMPTARGET_LIBRARY PARENT_PATH offload_library_dir)
  set(LOCKSTEP_OFFLOAD_LINK_FLAGS -fopenmp -Qunused-arguments
      -L${offload_library_dir} -Wl,-rpath,${offload_library_dir})
endif()

# Sets `file` to the name of OpenMP's device runtime for `device`, and `flags` to what links it, or to
# "" if it is missing. clang omits it under -nogpulib. Up to LLVM 20 one host archive embeds the code
# for all GPUs; later versions have an archive for each target triple (LLVM pull request 126143).
function(lockstep_find_device_runtime device file flags)
  if(CMAKE_C_COMPILER_VERSION VERSION_LESS 21)
    set(name libomptarget.devicertl.a)
  elseif(device MATCHES "^sm_")
    set(name nvptx64-nvidia-cuda/libompdevice.a)
  else()
    set(name amdgcn-amd-amdhsa/libompdevice.a)
  endif()
  find_file(runtime_path ${name} HINTS ${offload_library_dir} ${offload_library_dir}/..
            ${LOCKSTEP_LLVM_LIBRARY_DIR} NO_DEFAULT_PATH NO_CACHE)
  set(${file} ${name} PARENT_SCOPE)
  if(NOT runtime_path)
    set(${flags} "" PARENT_SCOPE)
  elseif(CMAKE_C_COMPILER_VERSION VERSION_LESS 21)
    set(${flags} ${runtime_path} PARENT_SCOPE)
  else()
    set(${flags} -Xoffload-linker ${runtime_path} PARENT_SCOPE)
  endif()
endfunction()

# Sets `error` to the reason why this compiler cannot build for `device`, with the remedy; or to "".
function(lockstep_get_compiler_error device error)
  set(compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
  set(remedy "Use clang 19 with its offload libraries (Debian: clang-19 clang-tools-19 lld-19 libomp-19-dev).")
  string(REGEX MATCH "^sm_[0-9][0-9][0-9]" needs_new_elf_format ${device})
  if(needs_new_elf_format)
    string(CONCAT remedy "Use clang ${LOCKSTEP_CLANG_FOR_CUDA_13} or later, built with OpenMP's device "
           "runtime for nvptx64-nvidia-cuda: LOCKSTEP_CC=/path/to/clang scripts/demo")
  endif()
  lockstep_find_device_runtime(${device} runtime_file runtime_flags)
  set(${error} "" PARENT_SCOPE)
  if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
    set(${error} "the GPU variants need clang, and the compiler is ${compiler}. ${remedy}" PARENT_SCOPE)
  elseif(LOCKSTEP_OFFLOAD_FLAGS AND NOT device STREQUAL emulated)
    return()
  elseif(NOT OMPTARGET_LIBRARY)
    set(${error} "${compiler} has no libomptarget. ${remedy} Or set OMPTARGET_LIBRARY to it; or, for \
a vendor's compiler, set LOCKSTEP_OFFLOAD_FLAGS." PARENT_SCOPE)
  elseif(device STREQUAL emulated)
    return()
  elseif(needs_new_elf_format AND CMAKE_C_COMPILER_VERSION VERSION_LESS LOCKSTEP_CLANG_FOR_CUDA_13)
    set(${error} "${compiler} supports no GPU newer than sm_90. ${remedy}" PARENT_SCOPE)
  elseif(NOT runtime_flags)
    set(${error} "${compiler} has no device runtime (${runtime_file}). ${remedy}" PARENT_SCOPE)
  endif()
endfunction()

# Kernels are single flat loops whose threads share no local variables. They call no libm, so they
# need neither ROCm nor CUDA's libdevice.
function(lockstep_gpu_flags device compile link)
  set(${compile} --offload-arch=${device} -foffload-lto -fopenmp-cuda-mode -nogpulib -nogpuinc
      -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism PARENT_SCOPE)
  lockstep_find_device_runtime(${device} runtime_file runtime_flags)
  set(${link} ${LOCKSTEP_OFFLOAD_LINK_FLAGS} ${runtime_flags} PARENT_SCOPE)
endfunction()

# Sets `compile` to the flags for compiling and linking, and `link` to those for linking alone.
function(lockstep_offload_flags device compile link)
  if(device STREQUAL emulated)
    # A device that lives on the host but has memory of its own.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine OUTPUT_VARIABLE triple
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(flags -fopenmp-targets=${triple})
    set(link_flags ${LOCKSTEP_OFFLOAD_LINK_FLAGS})
  elseif(LOCKSTEP_OFFLOAD_FLAGS)
    string(REPLACE "<device>" ${device} flags "${LOCKSTEP_OFFLOAD_FLAGS}")
    separate_arguments(flags UNIX_COMMAND "${flags}")
    set(link_flags "")
  else()
    lockstep_gpu_flags(${device} flags link_flags)
    if(device MATCHES "^sm_" AND PTXAS)
      list(APPEND link_flags --cuda-path=${LOCKSTEP_CUDA_DIR} -Wno-unknown-cuda-version)
      # Without this flag clang takes the PTX version from /usr/local/cuda, which may be newer than
      # the assembler. It has no path, so the flags that two builds record stay comparable.
      execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" ${flags} ${link_flags} -c -x c /dev/null
                      ERROR_VARIABLE commands)
      if(commands MATCHES "\\+ptx[0-9]+")
        list(APPEND flags --cuda-feature=${CMAKE_MATCH_0})
      endif()
    endif()
  endif()
  set(${compile} ${flags} PARENT_SCOPE)
  set(${link} ${link_flags} PARENT_SCOPE)
endfunction()
