add_library(lockstep_history STATIC history.c marks.c night.c)
target_link_libraries(lockstep_history PUBLIC lockstep_compare lockstep_reports)
