// Each check is one function and one row of the table in physics.c.
#pragma once

#include "verify/physics/trial.h"

void check_vortex(Trial *trial);
void check_waves(Trial *trial);
void check_manufactured(Trial *trial);
void check_couette(Trial *trial);
void check_shock_tubes(Trial *trial);
void check_shu_osher(Trial *trial);
void check_double_mach(Trial *trial);
void check_sedov(Trial *trial);
void check_supersonic_tgv(Trial *trial);
void check_supersonic_tgv_128(Trial *trial);
void check_low_mach_tgv(Trial *trial);
