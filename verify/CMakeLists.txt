add_library(lockstep_system STATIC system/files.c system/process.c system/words.c)
target_link_libraries(lockstep_system PUBLIC lockstep_filesystem)

add_library(lockstep_verify STATIC agreement.c bitwise.c records.c results.c validation.c
            baseline/baseline.c invariances/check.c invariances/names.c invariances/pairs.c
            invariances/standings.c invariances/verification.c)
target_link_libraries(lockstep_verify PUBLIC lockstep_system PkgConfig::JANSSON)
target_sources(lockstep_verify PRIVATE
    search/differences.c search/finding.c search/first_bit.c search/inquiry.c search/lines.c
    search/parting.c search/search.c search/tolerance.c)
target_link_libraries(lockstep_verify PRIVATE lockstep_dump PkgConfig::XXHASH)

add_subdirectory(physics)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
