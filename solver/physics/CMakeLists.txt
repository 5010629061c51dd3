# every/FOLDER.h includes all headers of FOLDER, so that a new one needs only its row in tables.h.
foreach(folder fluxes boundaries)
  file(GLOB lines CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.h)
  list(TRANSFORM lines REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" text ${lines})
  file(CONFIGURE OUTPUT ${LOCKSTEP_GENERATED}/every/${folder}.h CONTENT "${text}")
endforeach()
