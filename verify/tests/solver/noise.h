// Small noise on a uniform state, marched to see whether it grows.
#pragma once

#include "verify/tests/solver/support.h"

// Settings for a small periodic mesh of this shape; pyramids come with the other 3D shapes. A 2D
// mesh is written into the current folder. The text is good until the next call.
const char *small_mesh(Shape shape, double jitter);

// The size of the noise after step `last`, over that after step `first`; infinite if it runs away.
// `simulation` must hold a uniform state, and is left with it. The time step is `multiple` times
// the default one.
double noise_growth(Simulation *simulation, double multiple, int first, int last);
