# Pages, tables and figures, which know nothing of studies.
add_library(lockstep_page STATIC
            page/axis.c page/chart.c page/escape.c page/gallery.c page/page.c page/table.c)
target_link_libraries(lockstep_page PUBLIC lockstep_system m)

file(GLOB sources CONFIGURE_DEPENDS
     analysis/*.c changes/*.c exports/*.c figures/*.c mismatch/*.c physics/*.c study/*.c tables/*.c verification/*.c)
add_library(lockstep_reports STATIC ${sources})
target_link_libraries(lockstep_reports PUBLIC lockstep_page lockstep_physics lockstep_verify)
lockstep_ship(${CMAKE_CURRENT_SOURCE_DIR} templates)
