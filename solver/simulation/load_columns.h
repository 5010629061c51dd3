// The coefficients of force and moment in history.csv.
#pragma once

#define LOAD_COLUMNS "lift,drag,force_x,force_y,force_z,moment_x,moment_y,moment_z"
enum { LOAD_LIFT, LOAD_DRAG, LOAD_FORCE, LOAD_MOMENT = LOAD_FORCE + 3, LOADS = LOAD_MOMENT + 3 };
