# Outside libraries, as imported targets.

find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# PT-Scotch ships no pkg-config file.
find_path(PTSCOTCH_INCLUDE_DIR ptscotch.h PATH_SUFFIXES scotch REQUIRED)
add_library(PTScotch INTERFACE IMPORTED)
target_include_directories(PTScotch INTERFACE ${PTSCOTCH_INCLUDE_DIR})
foreach(name ptscotch scotch ptscotcherr)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(PTScotch INTERFACE ${${name}_LIBRARY})
endforeach()

set(HDF5_PREFER_PARALLEL ON)
# Where Debian keeps it. Its compiler wrapper would say so too, but fails in a path with a space.
pkg_check_modules(DEBIAN_HDF5 QUIET hdf5-mpi)
list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${DEBIAN_HDF5_LIBRARY_DIRS})
find_package(HDF5 REQUIRED COMPONENTS C)
# By its header: FindHDF5's own answer is always "serial" for HDF5 2.
find_file(hdf5_header H5pubconf.h PATHS ${HDF5_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS ${hdf5_header} hdf5_is_parallel REGEX "^#define H5_HAVE_PARALLEL ")
if(NOT hdf5_is_parallel)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Install a parallel one "
                      "(Debian: libhdf5-openmpi-dev) or point HDF5_ROOT at it.")
endif()
target_link_libraries(HDF5::HDF5 INTERFACE MPI::MPI_C)

# Debian's libcgns brings the serial HDF5 into the process. The two HDF5 libraries have different
# symbol versions, so each caller binds to its own, and no handle passes between them.
option(LOCKSTEP_CGNS "Read CGNS meshes, if libcgns is found" ON)
find_path(CGNS_INCLUDE_DIR cgnslib.h)
find_library(CGNS_LIBRARY cgns)
if(LOCKSTEP_CGNS AND CGNS_INCLUDE_DIR AND CGNS_LIBRARY)
  add_library(CGNS INTERFACE IMPORTED)
  target_include_directories(CGNS INTERFACE ${CGNS_INCLUDE_DIR})
  target_link_libraries(CGNS INTERFACE ${CGNS_LIBRARY})
else()
  message(STATUS "Without libcgns: this build will not read CGNS meshes")
endif()
