add_library(mesh_test_support STATIC support.c)
target_link_libraries(mesh_test_support PUBLIC lockstep_mesh PkgConfig::CMOCKA PRIVATE ZLIB::ZLIB)

lockstep_test(mesh_box LIBRARIES mesh_test_support RANKS 1 3)
lockstep_test(mesh_aircraft LIBRARIES mesh_test_support RANKS 1 3)
lockstep_test(mesh_files LIBRARIES mesh_test_support RANKS 1 3)
lockstep_test(mesh_binary LIBRARIES mesh_test_support RANKS 1 3)
lockstep_test(mesh_joins LIBRARIES mesh_test_support RANKS 1 3)
lockstep_test(mesh_convert LIBRARIES mesh_test_support HDF5::HDF5 RANKS 1 3)
if(TARGET CGNS)
  lockstep_test(mesh_cgns LIBRARIES mesh_test_support CGNS RANKS 1 3)
endif()

lockstep_test(mesh_samples LIBRARIES mesh_test_support RANKS 1 3)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH parent)
target_compile_definitions(test_mesh_samples PRIVATE
    SAMPLE_FOLDER="${parent}/shared" HAS_CGNS=$<TARGET_EXISTS:CGNS>)

lockstep_test(mesh_gmsh LIBRARIES mesh_test_support RANKS 1 3)
add_test(NAME mesh_gmsh_boxes
         COMMAND ${CMAKE_COMMAND} -DGEOMETRY=${PROJECT_SOURCE_DIR}/profiles/cases/periodic-box.geo
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/make_boxes.cmake)
set_tests_properties(mesh_gmsh_boxes PROPERTIES FIXTURES_SETUP gmsh_boxes)
add_test(NAME mesh_info_json COMMAND mesh-info periodic-box-msh41-0.msh --json)
set_tests_properties(mesh_info_json PROPERTIES
    PASS_REGULAR_EXPRESSION "\"cells\": [1-9].*\"volume\": 248\\.050213442")
set_tests_properties(mesh_gmsh_on_1 mesh_gmsh_on_3 mesh_info_json PROPERTIES
    FIXTURES_REQUIRED gmsh_boxes)

add_test(NAME mesh_commands
         COMMAND ${CMAKE_COMMAND} -DLOCKSTEP=$<TARGET_FILE:lockstep>
                 -DCONVERT=$<TARGET_FILE:mesh-convert>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/convert_box.cmake)
