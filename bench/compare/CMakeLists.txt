add_library(lockstep_compare STATIC comparison.c differences.c judge.c measures.c rank_test.c timings.c)
target_link_libraries(lockstep_compare PUBLIC lockstep_bench)
