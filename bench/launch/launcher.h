// The start of a launch's command: its environment, and the launcher with its options.
#pragma once

#include "bench/launch/launch.h"

Process launcher_start(const Launch *launch);
