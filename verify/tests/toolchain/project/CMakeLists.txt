# What test_toolchain.c runs scripts/demo on: Lockstep's offload modules, with a solver of one kernel,
# and a `lockstep` that prints its arguments.
cmake_minimum_required(VERSION 4.4)
project(MockLockstep LANGUAGES C)
set(CMAKE_C_STANDARD 23)
set(CMAKE_MODULE_PATH $ENV{LOCKSTEP_SOURCE}/scripts/cmake)
include(Offload)
file(WRITE ${PROJECT_BINARY_DIR}/decisions.txt
     "devices: ${LOCKSTEP_DEVICES}\nlinked: ${LOCKSTEP_LINKED_DEVICES}\ndemo: ${LOCKSTEP_DEMO_DEVICES}\n")

file(WRITE ${PROJECT_BINARY_DIR}/bin/lockstep "#!/bin/sh\necho \"lockstep $*\"\n")
file(CHMOD ${PROJECT_BINARY_DIR}/bin/lockstep PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
add_custom_target(demo)
list(REMOVE_ITEM LOCKSTEP_DEMO_DEVICES emulated)
foreach(device IN LISTS LOCKSTEP_DEMO_DEVICES)
  set(solver solver-flat-gpu-${device})
  lockstep_offload_flags(${device} compile_flags link_flags)
  add_executable(${solver} ${CMAKE_MODULE_PATH}/minimal_kernel.c)
  target_compile_options(${solver} PRIVATE -O2 -fopenmp ${compile_flags})
  target_link_options(${solver} PRIVATE -O2 ${compile_flags} ${link_flags})
  set_target_properties(${solver} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lockstep)
  add_dependencies(demo ${solver})
endforeach()
