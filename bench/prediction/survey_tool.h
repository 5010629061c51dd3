// Starts the survey tool on this machine: see solver/prediction/main.c.
#pragma once

#include "bench/machine/machine.h"

typedef struct {
    const Machine *here;
    const char *folder; // for the tool's files
    const Words *keys;  // of the mesh and the scheme
    bool interrupted;   // the user asked it to stop
} SurveyTool;

// Keeps the cut that a run on this many ranks gets.
bool survey_tool_divide(SurveyTool *tool, int processes, Error *error);

// Writes a workload for each number of parts in `counts`.
bool survey_tool_count(SurveyTool *tool, const Words *counts, Error *error);
