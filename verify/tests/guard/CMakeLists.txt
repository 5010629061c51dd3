# The sanitizers replace the allocator too.
if(NOT emulated IN_LIST LOCKSTEP_DEVICES OR LOCKSTEP_SANITIZE)
  return()
endif()

# It links neither MPI nor OpenMP: every process of a test loads it, and only solvers have those.
add_library(memory_guard MODULE device_memory.c gpu_aware_mpi.c guard.c host_memory.c)
target_include_directories(memory_guard SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
set_target_properties(memory_guard PROPERTIES C_VISIBILITY_PRESET hidden)

lockstep_offload_flags(emulated compile_flags link_flags)
add_executable(stray_access stray_access.c)
target_compile_options(stray_access PRIVATE ${compile_flags})
target_link_options(stray_access PRIVATE ${compile_flags} ${link_flags})
target_link_libraries(stray_access PRIVATE lockstep_base OpenMP::OpenMP_C)

lockstep_test(memory_guard LIBRARIES harness_test_support)
add_dependencies(test_memory_guard memory_guard stray_access)
target_compile_definitions(test_memory_guard PRIVATE
    GUARD_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")

# These run every scheme and both paths of the halos in both GPU variants anyway.
set_property(TEST acceptance residency DIRECTORY ../gpu APPEND PROPERTY ENVIRONMENT_MODIFICATION
    LD_PRELOAD=set:${CMAKE_CURRENT_BINARY_DIR}/libmemory_guard.so)
set_property(TEST residency DIRECTORY ../gpu APPEND PROPERTY ENVIRONMENT_MODIFICATION
    MEMORY_GUARD_GPU_AWARE_MPI=set:1)
add_dependencies(test_acceptance memory_guard)
add_dependencies(test_residency memory_guard)
