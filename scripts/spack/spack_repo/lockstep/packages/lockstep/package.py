from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *

DEVICES = ("emulated", "sm_80", "sm_90", "gfx90a")


class Lockstep(CMakePackage):
    """A benchmarking and verification harness around a high-order finite-volume CFD solver."""

    license("MIT")

    # Built from a checkout: see docs/building.md.
    version("develop")

    variant("petsc", default=True, description="The coupled incompressible solver")
    variant("cgns", default=True, description="CGNS meshes")
    variant("papi", default=True, description="Hardware counters")
    variant("gnuplot", default=True, description="Figures in reports")
    variant(
        "devices",
        default="none",
        values=("none", *DEVICES),
        multi=True,
        description="Devices of the GPU variants, which need clang",
    )

    conflicts("%gcc@:15")
    conflicts("%clang@:18")
    for device in DEVICES:
        conflicts("%c=gcc", when=f"devices={device}", msg="The GPU variants need clang")

    depends_on("c", type="build")
    depends_on("cmake@4.4:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("mpi")
    depends_on("scotch@7: +mpi")
    depends_on("hdf5 +mpi")
    depends_on("hwloc@2.8:2 +pci")  # 2.8 knows which L3 cache each GCD of an HPE EX235a is next to
    depends_on("jansson")
    depends_on("xxhash")
    depends_on("zlib-api")
    depends_on("petsc@3.18: +mpi +hypre ~complex", when="+petsc")
    depends_on("cgns ~scoping", when="+cgns")
    depends_on("papi", when="+papi")
    depends_on("gnuplot +cairo", when="+gnuplot", type="run")
    for device in ("sm_80", "sm_90"):
        depends_on("cuda@12", when=f"devices={device}", type="build")

    def cmake_args(self):
        devices = [name for name in self.spec.variants["devices"].value if name != "none"]
        return [
            self.define("BUILD_TESTING", False),
            self.define("LOCKSTEP_DEVICES", devices),
            self.define("LOCKSTEP_CPU", ""),  # Spack's compiler wrapper names the target
            self.define_from_variant("LOCKSTEP_PETSC", "petsc"),
            self.define_from_variant("LOCKSTEP_CGNS", "cgns"),
            self.define_from_variant("LOCKSTEP_PAPI", "papi"),
        ]
