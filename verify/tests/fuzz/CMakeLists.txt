add_library(fuzzed_parsers STATIC parsers.c)
target_link_libraries(fuzzed_parsers PUBLIC lockstep_bench lockstep_dump lockstep_mesh lockstep_physics)

# Beside `lockstep`, since machine profiles start from shipped ones.
lockstep_test(fuzz_corpus LIBRARIES fuzzed_parsers harness_test_support)
target_compile_definitions(test_fuzz_corpus PRIVATE CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
set_target_properties(test_fuzz_corpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzing)

add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzzed_parsers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzing)
