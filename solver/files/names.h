// What a run may leave in its folder, besides its records.
#pragma once

#define CHECKPOINT_FILE "checkpoint.h5"
#define STOP_FILE "stop-requested"
#define FIELDS_FOLDER "fields"
#define VOLUME_SERIES "volume"
#define SURFACE_SERIES "surface"
#define SERIES_INDEX ".pvd"
#define VOLUME_INDEX (VOLUME_SERIES SERIES_INDEX)
#define SURFACE_INDEX (SURFACE_SERIES SERIES_INDEX)
#define SURFACE_FILE "surface.csv"
#define PROBES_FILE "probes.csv"
#define CELLS_FILE "cells.csv"
#define LINE_FILE "line.csv"
#define TIMELINE_FILE "timeline.json"
#define RESIDUALS_FILE "residuals.csv"

// The status in run.json of a run that missed its tolerance, and the start of its message.
#define NOT_CONVERGED "not converged"
