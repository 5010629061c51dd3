file(GLOB flows CONFIGURE_DEPENDS flows/*.c)
add_library(lockstep_case STATIC
            boundary_key.c case.c case_keys.c flow.c ini_file.c key_types.c keys.c nearest.c
            key_effects.c mesh_requirements.c scheme.c ${flows}
            foam_case.c openfoam/controls.c openfoam/fields.c openfoam/functions.c
            openfoam/harmless.c openfoam/import.c openfoam/physics.c openfoam/schemes.c
            openfoam/unread.c openfoam/walls.c
            formula/derivative.c formula/formulas.c formula/graph.c formula/parser.c
            formula/routine.c
            ucns3d.c ucns3d_codes.c ucns3d_flows.c ucns3d_grid.c ucns3d_input.c
            ucns3d_notes.c ucns3d_refusals.c ucns3d_usage.c ucns3d_vortex.c)
target_link_libraries(lockstep_case PUBLIC lockstep_base lockstep_foam lockstep_turbulence PkgConfig::JANSSON)
