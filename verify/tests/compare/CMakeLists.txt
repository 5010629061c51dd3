lockstep_test(rank_test LIBRARIES lockstep_compare m)
lockstep_test(compare LIBRARIES harness_test_support)
lockstep_test(nightly LIBRARIES harness_test_support)
target_compile_definitions(test_nightly PRIVATE NIGHTLY="${PROJECT_SOURCE_DIR}/scripts/nightly")
