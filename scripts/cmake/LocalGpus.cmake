# The GPUs of the machine that configures. For scripts/demo, local-gpus/architectures.txt lists those
# that get a solver, and local-gpus/errors.txt says why any other does not.

set(LOCKSTEP_LOCAL_GPUS_DIR ${PROJECT_BINARY_DIR}/local-gpus)
file(WRITE ${LOCKSTEP_LOCAL_GPUS_DIR}/architectures.txt "")
file(WRITE ${LOCKSTEP_LOCAL_GPUS_DIR}/errors.txt "")

function(lockstep_report_gpu_error text)
  file(APPEND ${LOCKSTEP_LOCAL_GPUS_DIR}/errors.txt "${text}\n")
  message(WARNING "No solver is built for a GPU of this machine. ${text}")
endfunction()

function(lockstep_has_kernel_driver device result)
  if((device MATCHES "^sm_" AND EXISTS /dev/nvidiactl) OR (device MATCHES "^gfx" AND EXISTS /dev/kfd))
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `architectures` to those of the local GPUs that the compiler supports, and `driver_version` to
# the major CUDA version of NVIDIA's driver. Both are empty unless LOCKSTEP_LOCAL_GPUS is on.
function(lockstep_find_local_gpus architectures driver_version)
  set(${architectures} "" PARENT_SCOPE)
  set(${driver_version} "" PARENT_SCOPE)
  if(NOT LOCKSTEP_LOCAL_GPUS)
    return()
  endif()
  cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../..)
  try_run(status is_built SOURCES ${root}/solver/system/list_gpus.c ${root}/solver/system/gpu.c
          NO_CACHE COMPILE_DEFINITIONS -D_GNU_SOURCE CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${root}
          LINK_LIBRARIES ${CMAKE_DL_LIBS} COMPILE_OUTPUT_VARIABLE log
          RUN_OUTPUT_STDOUT_VARIABLE output RUN_OUTPUT_STDERR_VARIABLE error)
  if(NOT is_built)
    message(FATAL_ERROR "LOCKSTEP_LOCAL_GPUS: list_gpus.c did not compile:\n${log}")
  elseif(NOT status EQUAL 0)
    string(STRIP "${error}" error)
    lockstep_report_gpu_error("The query of the GPU drivers failed. ${error}")
  endif()
  if(output MATCHES "cuda ([0-9]+)")
    set(${driver_version} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
  string(REGEX MATCHALL "(sm_|gfx)[0-9a-z]+" devices "${output}")
  list(REMOVE_DUPLICATES devices)
  set(supported "")
  foreach(device IN LISTS devices)
    lockstep_get_compiler_error(${device} error)
    if(error)
      lockstep_report_gpu_error("The GPU is ${device}, but ${error}")
    else()
      list(APPEND supported ${device})
    endif()
  endforeach()
  set(${architectures} ${supported} PARENT_SCOPE)
endfunction()

# Links one kernel for `device`, so that a broken toolchain shows now and not after the long build.
function(lockstep_check_local_gpu device is_usable)
  lockstep_offload_flags(${device} compile_flags link_flags)
  execute_process(
      COMMAND ${CMAKE_C_COMPILER} -O2 -fopenmp ${compile_flags}
              ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/minimal_kernel.c ${link_flags} -o minimal-${device}
      WORKING_DIRECTORY ${LOCKSTEP_LOCAL_GPUS_DIR} RESULT_VARIABLE status
      OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(status EQUAL 0)
    message(STATUS "Local GPU: ${device}")
    file(APPEND ${LOCKSTEP_LOCAL_GPUS_DIR}/architectures.txt "${device}\n")
    set(${is_usable} TRUE PARENT_SCOPE)
  else()
    lockstep_report_gpu_error("The GPU is ${device}, but ${CMAKE_C_COMPILER} cannot link a minimal \
kernel for it. Use a clang whose device runtime supports ${device}. The compiler's output:\n${log}")
    set(${is_usable} FALSE PARENT_SCOPE)
  endif()
endfunction()
