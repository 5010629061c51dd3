# The libraries that Lockstep needs, as a Spack environment. docs/building.md has the commands.
spack:
  specs:
    - "cmake@4.4:"
    - pkgconf
    - mpi
    - scotch@7 +mpi ~fortran
    - hdf5 +mpi
    - hwloc@2.8:2 +pci # 2.8 knows which L3 cache each GCD of an HPE EX235a is next to
    - jansson
    - xxhash
    - zlib-api
    # Optional: the coupled solver, CGNS meshes, counters, figures.
    - "petsc@3.18: +mpi +hypre ~complex"
    - cgns ~scoping
    - papi
    - gnuplot +cairo
  concretizer:
    unify: true
  view: true
