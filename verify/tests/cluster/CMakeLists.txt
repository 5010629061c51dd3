foreach(name studies machines estimates resume outside)
  lockstep_test(${name} LIBRARIES harness_test_support lockstep_bench)
endforeach()

add_executable(test_slurm test_slurm.c)
target_link_libraries(test_slurm PRIVATE harness_test_support)
add_test(NAME slurm COMMAND ${PROJECT_SOURCE_DIR}/scripts/loopback-slurm $<TARGET_FILE:test_slurm>)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
