add_library(lockstep_mesh STATIC
    box.c numbering.c lattice.c load.c measure.c mesh.c raw.c shape.c summary.c
    aircraft/aircraft.c aircraft/designs.c aircraft/airframe.c
    assembly/assembly.c assembly/bounds.c assembly/conforming.c assembly/connect.c
    assembly/elements.c assembly/face_pairs.c assembly/matching.c assembly/nodes.c
    assembly/periodic.c assembly/periods.c assembly/place.c assembly/polyhedra.c assembly/seams.c
    assembly/twins.c assembly/wrap.c
    formats/fluent.c formats/formats.c formats/gmsh.c formats/gmsh_elements.c formats/scanner.c
    formats/poly_mesh.c formats/su2.c formats/ucns3d.c formats/ugrid.c formats/fluent_write.c
    formats/ucns3d_zones.c
    stored/read.c stored/tables.c stored/write.c)
target_link_libraries(lockstep_mesh PUBLIC lockstep_collective PRIVATE lockstep_foam HDF5::HDF5 ZLIB::ZLIB)
if(TARGET CGNS)
  target_sources(lockstep_mesh PRIVATE
      formats/cgns.c formats/cgns_conditions.c formats/cgns_elements.c)
  target_link_libraries(lockstep_mesh PRIVATE CGNS)
else()
  target_sources(lockstep_mesh PRIVATE formats/cgns_absent.c)
endif()
