# NVIDIA's assembler and device linker. scripts/cuda-assembler finds or downloads them.

option(LOCKSTEP_INSTALL_CUDA "Download ptxas and nvlink if a solver needs them and none is usable" OFF)

# Sets the cache entry PTXAS and the variable LOCKSTEP_CUDA_DIR, or `error` to the reasons and remedy.
# `driver_version` is the major CUDA version that the local driver supports, or "" if unknown.
function(lockstep_find_cuda_assembler architectures driver_version is_required error)
  set(max_version 99)
  if(CMAKE_C_COMPILER_VERSION VERSION_LESS LOCKSTEP_CLANG_FOR_CUDA_13)
    set(max_version 12)
    set(limit "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
  endif()
  # A driver loads machine code from any toolkit up to its own major version.
  if(driver_version AND driver_version LESS max_version)
    set(max_version ${driver_version})
    set(limit "The NVIDIA driver")
  endif()
  set(install_option "")
  if(is_required AND LOCKSTEP_INSTALL_CUDA)
    set(install_option --install)
  endif()
  execute_process(
      COMMAND ${CMAKE_COMMAND} -E env "PTXAS=${PTXAS}" ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../cuda-assembler
              ${install_option} ${max_version} ${architectures}
      RESULT_VARIABLE status OUTPUT_VARIABLE ptxas ERROR_VARIABLE log
      OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    if(limit)
      string(PREPEND log "${limit} supports CUDA up to version ${max_version}.\n")
    endif()
    set(${error} "${log}" PARENT_SCOPE)
    unset(PTXAS CACHE)
    return()
  endif()
  if(log)
    message(NOTICE "${log}")
  endif()
  set(${error} "" PARENT_SCOPE)
  set(PTXAS ${ptxas} CACHE FILEPATH "NVIDIA's assembler" FORCE)

  # clang recognises a toolkit by its directory layout and reads the version from cuda.h. conda-forge's
  # and Debian's packages have other layouts, so clang always gets this minimal one. Its name has the
  # version, so that a change of assembler links the solvers again.
  execute_process(COMMAND ${ptxas} --version OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "release ([0-9]+)\\.([0-9]+)" version "${version}")
  set(version ${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
  math(EXPR version_number "1000 * ${CMAKE_MATCH_1} + 10 * ${CMAKE_MATCH_2}")
  set(directory ${PROJECT_BINARY_DIR}/cuda-${version})
  file(CONFIGURE OUTPUT ${directory}/include/cuda.h CONTENT "#define CUDA_VERSION ${version_number}\n")
  # No kernel uses libdevice. But without this file the device link ignores the toolkit: it takes the
  # first ptxas on the PATH and, in LLVM 22, rejects its own default PTX version.
  file(CONFIGURE OUTPUT ${directory}/nvvm/libdevice/libdevice.10.bc CONTENT "")
  file(MAKE_DIRECTORY ${directory}/bin)
  cmake_path(REPLACE_FILENAME ptxas nvlink OUTPUT_VARIABLE nvlink)
  file(CREATE_LINK ${ptxas} ${directory}/bin/ptxas SYMBOLIC)
  file(CREATE_LINK ${nvlink} ${directory}/bin/nvlink SYMBOLIC)
  set(LOCKSTEP_CUDA_DIR ${directory} PARENT_SCOPE)
  message(STATUS "CUDA assembler: ${ptxas} (CUDA ${version})")
endfunction()
