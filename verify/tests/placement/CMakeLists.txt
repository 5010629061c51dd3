# Stand-ins for the two GPU drivers, found as the real ones are: by name, on the library path.
foreach(name cuda hsa-runtime64)
  add_library(stand_in_${name} SHARED drivers.c)
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1)
endforeach()

lockstep_test(plans LIBRARIES harness_test_support)
target_compile_definitions(test_plans PRIVATE
    TOPOLOGIES="${PROJECT_SOURCE_DIR}/../shared/topologies")
lockstep_test(ranks LIBRARIES harness_test_support lockstep_rank_system)
add_dependencies(test_ranks stand_in_cuda stand_in_hsa-runtime64)
set_property(TEST ranks APPEND PROPERTY ENVIRONMENT_MODIFICATION
    LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR})
