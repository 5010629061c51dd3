# Makes a box with LOCKSTEP, and converts it with CONVERT, in the working folder.

function(expect status pattern)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT result EQUAL status OR NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN} ended with ${result} and printed:\n${text}")
  endif()
endfunction()

file(REMOVE made.msh made.h5)
set(keys --set "mesh.divisions=2 3 4" --set "mesh.size=1 1 1" --set mesh.periodic=z)
expect(0 "24 cells.*xmin \\(unknown\\)" ${LOCKSTEP} mesh make made.msh ${keys})
expect(2 "exists already" ${LOCKSTEP} mesh make made.msh)
expect(0 "48 cells" ${LOCKSTEP} mesh make made.msh ${keys} --set mesh.shape=prism --force)
expect(2 "is for `lockstep mesh make`" ${CONVERT} made.h5 keep mesh.file=made.msh mesh.cells=8)
expect(0 "48 cells" ${CONVERT} made.h5 keep mesh.file=made.msh mesh.scale=2
       "mesh.periodic_pairs=xmin xmax")
expect(0 "periodic pairs +24\n.*ymin +8 faces, wall.*volume +8\n" ${LOCKSTEP} mesh info made.h5)
