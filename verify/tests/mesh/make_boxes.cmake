# Meshes GEOMETRY with Gmsh into periodic-box-*.msh in the working folder.

find_program(GMSH gmsh REQUIRED)

function(make_box format named suffix)
  execute_process(COMMAND ${GMSH} -v 1 -3 -setnumber divisions 5 -setnumber named ${named} ${ARGN}
                          -format ${format} -o periodic-box-${format}-${named}${suffix}.msh
                          ${GEOMETRY}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

foreach(format msh22 msh41)
  foreach(named 0 1 2)
    make_box(${format} ${named} "")
  endforeach()
  make_box(${format} 2 -binary -bin)
  make_box(${format} 2 -parametric -save_parametric)
  make_box(${format} 2 -parametric-binary -save_parametric -bin)
  make_box(${format} 0 -quadratic -order 2)
endforeach()
