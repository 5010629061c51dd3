if(emulated IN_LIST LOCKSTEP_DEVICES)
  foreach(name acceptance residency)
    lockstep_test(${name} LIBRARIES harness_test_support)
  endforeach()
endif()

lockstep_test(specialised LIBRARIES harness_test_support)
target_compile_definitions(test_specialised PRIVATE
    CMAKE="${CMAKE_COMMAND}" COMPILER="${CMAKE_C_COMPILER}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_specialised PRIVATE options-flat-cpu)
target_sources(test_specialised PRIVATE ${PROJECT_SOURCE_DIR}/solver/kernels/table.c)
target_include_directories(test_specialised PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(${PROJECT_SOURCE_DIR}/solver/kernels/table.c PROPERTIES
    COMPILE_DEFINITIONS "LOCKSTEP_LOOPS=(LOOP_QUADRATIC_FIT|LOOP_VISCOUS_FLUX)")

# These compile from source, so they need neither CUDA nor a GPU in LOCKSTEP_DEVICES. One small
# instance stands for all, since the text and flags are the same; `resources` checks every one.
if(NOT OMPTARGET_LIBRARY OR LOCKSTEP_SANITIZE)
  return()
endif()
set(kernels ${PROJECT_SOURCE_DIR}/solver/kernels)
set(flags ${CMAKE_C23_EXTENSION_COMPILE_OPTION} -D_GNU_SOURCE ${LOCKSTEP_CODE_FLAGS} -DLOCKSTEP_ONE_LANE
    -DDIMENSION=2 -DDEGREE=1 -I${PROJECT_SOURCE_DIR} -I${LOCKSTEP_GENERATED})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)

# device_code_test(NAME DEVICE ARGUMENT...)
function(device_code_test name device)
  lockstep_device_code(${device} ${CMAKE_CURRENT_BINARY_DIR}/${name}.txt "" command)
  add_test(NAME ${name}
           COMMAND ${command} ${flags} ${mpi_flags} -DLOCKSTEP_OFFLOAD="${device}" ${ARGN})
endfunction()

device_code_test(code_for_sm_90 sm_90 ${kernels}/instance.c ${kernels}/averages.c
                 ${kernels}/statistics.c ${kernels}/sum.c ${kernels}/wall_terms.c)
device_code_test(code_for_gfx90a gfx90a ${kernels}/averages.c)

# The checks can fail.
device_code_test(code_that_ptxas_may_fuse sm_90 ${kernels}/wall_terms.c -Wl,-mllvm,-nvptx-fma-level=1)
device_code_test(code_that_clang_may_fuse gfx90a ${kernels}/wall_terms.c -ffp-contract=on)
device_code_test(code_in_generic_mode sm_90 ${CMAKE_CURRENT_SOURCE_DIR}/generic_mode.c
                 -fno-openmp-cuda-mode)
set_tests_properties(code_that_ptxas_may_fuse PROPERTIES
    PASS_REGULAR_EXPRESSION "the assembler is free to fuse")
set_tests_properties(code_that_clang_may_fuse PROPERTIES
    PASS_REGULAR_EXPRESSION "the compiler is free to fuse")
set_tests_properties(code_in_generic_mode PROPERTIES
    PASS_REGULAR_EXPRESSION "not in SPMD mode.*is globalised")
