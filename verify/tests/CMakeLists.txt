pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Lets Open MPI 4 and 5 start more ranks than there are cores, unbound, and as root.
set(any_ranks OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

# lockstep_test(NAME [SOURCES file...] [LIBRARIES target...] [RANKS count...])
# Builds test_NAME.c and runs it once, or once for each rank count. Exit code 77 means skipped.
function(lockstep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;RANKS")
  add_executable(test_${name} test_${name}.c ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${arg_LIBRARIES})
  set(tests)
  if(NOT arg_RANKS)
    add_test(NAME ${name} COMMAND test_${name})
    set(tests ${name})
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}_on_${ranks}
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                     $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name}_on_${ranks} PROPERTIES PROCESSORS ${ranks} ENVIRONMENT
        "OMP_NUM_THREADS=1;${any_ranks}")
    list(APPEND tests ${name}_on_${ranks})
  endforeach()
  # Open MPI runs that share a session folder can remove it under each other.
  foreach(test IN LISTS tests)
    set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION
        OMPI_MCA_orte_tmpdir_base=set:${PROJECT_BINARY_DIR}/mpi/${test})
  endforeach()
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

add_subdirectory(mesh)
add_subdirectory(solver)
add_subdirectory(harness)
add_subdirectory(planted)
add_subdirectory(verification)
add_subdirectory(gpu)
add_subdirectory(guard)
add_subdirectory(toolchain)
add_subdirectory(ucns3d)
add_subdirectory(placement)
add_subdirectory(cluster)
add_subdirectory(instruments)
add_subdirectory(prediction)
add_subdirectory(reports)
add_subdirectory(compare)
add_subdirectory(physics)
add_subdirectory(coupled)
add_subdirectory(fuzz)
add_subdirectory(manual)
