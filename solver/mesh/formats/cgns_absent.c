// Takes the place of the CGNS reader in a build without libcgns.
#include "solver/mesh/formats/formats.h"

void read_cgns(Scanner *scanner, RawMesh *raw) {
    error_set(scanner->error, STATUS_NOT_RUN,
              "%s: this build cannot read CGNS; install libcgns (Debian: libcgns-dev) and "
              "configure again",
              raw->file);
}
