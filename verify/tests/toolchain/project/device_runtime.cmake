# cmake -DVERSION=... -DDEVICE=... -P device_runtime.cmake
# Prints the link flags, or the error, for a mock clang of VERSION that is installed in ./llvm.
set(CMAKE_C_COMPILER_ID Clang)
set(CMAKE_C_COMPILER_VERSION ${VERSION})
set(CMAKE_C_COMPILER sh -c "echo \"$PWD/llvm/lib/clang/version\"")
set(OMPTARGET_LIBRARY ${CMAKE_CURRENT_BINARY_DIR}/llvm/lib/x86_64-unknown-linux-gnu/libomptarget.so)
include($ENV{LOCKSTEP_SOURCE}/scripts/cmake/OffloadFlags.cmake)
lockstep_get_compiler_error(${DEVICE} error)
lockstep_gpu_flags(${DEVICE} compile_flags link_flags)
if(error)
  message(FATAL_ERROR " ${error}")
endif()
message(NOTICE "${link_flags}")
