// The names that a UCNS3D folder's grid goes by, in order of precedence. UCNS3D converts grid.msh
// and then grid.ugrid to GRID.*, so the latter wins.
#pragma once

#define UCNS3D_FILE "UCNS3D.DAT"

[[maybe_unused]] static const char *const UCNS3D_GRIDS[] = {
    "GRID.cel", "GRID.cel.gz", "grid.ugrid", "grid.ugrid.gz", "grid.msh", "grid.msh.gz"};
