add_executable(mesh-info mesh_info.c)
target_link_libraries(mesh-info PRIVATE lockstep_mesh PkgConfig::JANSSON)
lockstep_program(mesh-info)

add_executable(mesh-convert mesh_convert.c)
target_link_libraries(mesh-convert PRIVATE lockstep_mesh lockstep_case lockstep_files)
lockstep_program(mesh-convert)
add_dependencies(mesh-info mesh-convert) # `lockstep mesh` needs both
