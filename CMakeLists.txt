cmake_minimum_required(VERSION 3.25)
project(Lockstep VERSION 0.1.0 LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)
include(CompilerFlags)
include(Libraries)
include(Offload)
include(Resources)
include(Ship)
include(CTest)

# `lockstep` finds the solvers and its shipped files relative to itself.
set(LOCKSTEP_SOLVER_DIR ${PROJECT_BINARY_DIR}/libexec/lockstep)

add_subdirectory(solver)
if(LOCKSTEP_SPECIALISED AND BUILD_TESTING)
  message(STATUS "The tests need every kernel and variant, so this build has none")
  set(BUILD_TESTING OFF)
endif()
add_subdirectory(reports)
add_subdirectory(verify)
add_subdirectory(bench)

# What scripts/demo builds. Solvers for real GPUs take long, so they wait for a GPU's driver.
add_custom_target(demo)
add_dependencies(demo lockstep mesh-info)
set(demo_solvers aos-cpu flat-cpu flat-scalar coupled)
foreach(device IN LISTS LOCKSTEP_DEVICES)
  if(device STREQUAL emulated
     OR (device MATCHES "^sm_" AND PTXAS AND EXISTS /dev/nvidiactl)
     OR (device MATCHES "^gfx" AND EXISTS /dev/kfd))
    list(APPEND demo_solvers flat-gpu-${device})
  endif()
endforeach()
foreach(solver IN LISTS demo_solvers)
  if(TARGET solver-${solver})
    add_dependencies(demo solver-${solver})
  endif()
endforeach()
