# `cmake --install` and CPack. The folders are fixed, since `lockstep` finds them relative to itself.

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # libraries from modules are found without the modules

# lockstep_program(TARGET...)
# Programs that `lockstep` starts. One that is built only on request is installed if it is there.
function(lockstep_program)
  set_target_properties(${ARGN} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lockstep)
  install(TARGETS ${ARGN} RUNTIME DESTINATION libexec/lockstep OPTIONAL)
endfunction()

# lockstep_ship(PARENT FOLDER...)
# Copies the files of each PARENT/FOLDER to share/lockstep/FOLDER, in the build and when installing.
function(lockstep_ship parent)
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${parent} ${parent}/${folder}/*)
    foreach(file IN LISTS files)
      configure_file(${parent}/${file} ${PROJECT_BINARY_DIR}/share/lockstep/${file} COPYONLY)
      install(FILES ${parent}/${file} DESTINATION share/lockstep/${folder})
    endforeach()
  endforeach()
endfunction()

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/lockstep)
install(DIRECTORY docs DESTINATION share/doc/lockstep)
install(FILES scripts/install/completion.bash DESTINATION share/bash-completion/completions RENAME lockstep)

set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The Lockstep authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Benchmarking and verification harness around a CFD solver")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Times the variants of a high-order finite-volume solver,\nand checks that they give the same bits.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME lockstep-${PROJECT_VERSION})
# Whatever lies at the top but is not the project's: builds, runs, and hidden folders.
file(GLOB strays RELATIVE ${PROJECT_SOURCE_DIR} *)
list(FILTER strays EXCLUDE REGEX
     "^(bench|docs|profiles|reports|scripts|solver|verify|\\.ci|\\.clang-.*|\\.gitignore|CMake(Lists.txt|Presets.json)|README.md|CHANGELOG.md|LICENSE)$")
list(TRANSFORM strays PREPEND "${PROJECT_SOURCE_DIR}/")
list(TRANSFORM strays REPLACE "[][+.*?()^$|]" "\\\\\\0")
list(TRANSFORM strays REPLACE ".+" "^\\0(/|$)" OUTPUT_VARIABLE CPACK_SOURCE_IGNORE_FILES)
# And the packages, which are made after that list.
list(APPEND CPACK_SOURCE_IGNORE_FILES /_CPack_Packages/ "/lockstep[-_][^/]*\\.(deb|tar\\.gz)$")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
